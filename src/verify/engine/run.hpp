#pragma once

// The engine that needs no solver. It runs every work-item, and knows of each value a range.

#include "verify/engine/attempt.hpp"

namespace clprim::verify {

/// Runs the whole launch on unknown data. It is a proof wherever the data do not steer addresses
/// into each other, and it never reports a bug: it names the groups that are worth a replay.
Attempt run_on_unknown_data(const Program& program, std::uint64_t steps, const Deadline& deadline);

/// Runs some groups on known data, in the order given and then in reverse. Whatever it reports
/// did happen.
std::optional<Finding> replay(const Program& program, const Inputs& inputs,
                              std::vector<std::uint64_t> groups, std::uint64_t steps,
                              const Deadline& deadline);

}  // namespace clprim::verify
