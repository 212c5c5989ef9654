#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "check/catalogue.hpp"

namespace clprim {

/// What is kept of one result.
struct OutputRecord {
    std::size_t elements = 0;
    /// Of all its bytes, with every NaN made the same.
    std::string digest;
    /// The values at `indices`, in the result's own type.
    std::vector<std::size_t> indices;
    HostArray values;
};

struct CaseRecord {
    std::string name;
    std::uint64_t seed = 0;
    /// Against the host reference, where it ran.
    Outcome::Verdict verdict = Outcome::Verdict::passed;
    std::string detail;
    std::vector<OutputRecord> outputs;
};

/// The catalogue on one device with one kind of plan.
struct RunRecord {
    std::string device;
    std::string platform;
    std::string driver;
    std::string profile;
    std::string dialect;
    bool reproducible = false;
    std::vector<CaseRecord> cases;

    [[nodiscard]] std::string label() const;
    [[nodiscard]] const CaseRecord* find(std::string_view name) const;
};

std::string_view name_of(Outcome::Verdict verdict);

/// A run with no cases yet.
RunRecord start_run(const Context& context);

/// Keeps up to `samples` evenly spaced values of each output, the first and last among them.
CaseRecord record_case(const Case& checked, const Outcome& outcome, std::size_t samples);

}  // namespace clprim
