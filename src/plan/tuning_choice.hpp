#pragma once

#include <clprim/device.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "plan/tuning_file.hpp"

namespace clprim {

/// The texts of src/plan/tables/*.tuning, which the build embeds.
std::span<const std::string_view> shipped_tunings();

/// A file for the device and profile, with no values yet.
TuningFile empty_tuning_file(const Device& device, const Profile& profile);
std::filesystem::path tuning_path(const std::filesystem::path& folder, const Device& device,
                                  const Profile& profile);

struct TuningChoice {
    Tuning tuning;
    /// Why the file in the folder was ignored.
    std::string complaint;
};

/// The file in `folder`, or else one of `shipped`, or else the defaults. A file is taken whole or
/// not at all: it must be for this device, driver and profile, and set knobs only to their choices.
TuningChoice choose_tuning(const std::filesystem::path& folder,
                           std::span<const std::string_view> shipped, const Device& device,
                           const Profile& profile);

}  // namespace clprim
