#pragma once

#include "verify/front/module.hpp"
#include "verify/ir/launch.hpp"

namespace clprim::verify {

/// A stub in the kernel at this launch shape, whatever its arguments; `unknown` if the search did
/// not finish.
std::optional<Finding> check_for_stubs(const Program& program, Launch launch,
                                       const Deadline& deadline);

/// Everything but stubs. `steps` is how long the launch may be run before the solver is tried.
Result check_launch(const Program& program, const Launch& launch, const Deadline& deadline,
                    std::uint64_t steps = 10'000'000);

/// The verdict from both checks. A bug outranks a search for stubs that did not finish.
Result with_stub(const Result& result, const std::optional<Finding>& stub);

/// Both checks, on a kernel of the module.
Result verify(Module& module, const std::string& kernel, const Launch& launch,
              const Deadline& deadline);

Finding unknown(const Undecided& reason);
Finding out_of_time();

}  // namespace clprim::verify
