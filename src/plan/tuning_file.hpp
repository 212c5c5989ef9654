#pragma once

#include <string>
#include <string_view>

#include "plan/tuning.hpp"

namespace clprim {

/// Tuned values and what they were measured on. As text:
///
///     clprim tuning 1
///     device = NVIDIA H100 80GB HBM3
///     driver = 580.65.06
///     profile = nvidia
///     scan.group_size = 256
///     end
struct TuningFile {
    std::string device;
    /// Empty: any.
    std::string driver;
    std::string profile;
    decltype(Tuning::values) values;

    bool operator==(const TuningFile&) const = default;
};

/// Throws `Status::invalid_file` with the line and the cause.
TuningFile parse_tuning(std::string_view text);
std::string tuning_text(const TuningFile& file);

}  // namespace clprim
