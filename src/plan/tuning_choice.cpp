#include "plan/tuning_choice.hpp"

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

/// Why `file` is not for this device; empty if it is.
std::string tuning_misfit(const TuningFile& file, const Device& device, const Profile& profile) {
    const TuningFile own = empty_tuning_file(device, profile);
    if (file.device != own.device) return concat("it is for the device ", quote(file.device));
    if (file.profile != own.profile) return concat("it is for the profile ", quote(file.profile));
    if (!file.driver.empty() && file.driver != own.driver)
        return concat("it is for the driver ", quote(file.driver));
    const std::vector<Knob> knobs = knobs_for(profile);
    for (const auto& setting : file.values) {
        const auto knob = std::find_if(knobs.begin(), knobs.end(), [&](const Knob& known) {
            return known.name == setting.first;
        });
        if (knob == knobs.end()) return concat("there is no knob ", quote(setting.first));
        if (std::count(knob->choices.begin(), knob->choices.end(), setting.second) == 0)
            return concat(knob->name, " cannot be ", setting.second);
    }
    return "";
}

TuningFile read_tuning(const std::filesystem::path& path) {
    constexpr std::size_t max_bytes = 1 << 20;
    const MappedFile mapped = MappedFile::open(path);
    if (mapped.bytes().size() > max_bytes) fail(Status::invalid_file, "it is too large");
    return parse_tuning(
        {reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size()});
}

}  // namespace

TuningFile empty_tuning_file(const Device& device, const Profile& profile) {
    return {printable(device.name), printable(device.driver), profile.name};
}

std::filesystem::path tuning_path(const std::filesystem::path& folder, const Device& device,
                                  const Profile& profile) {
    // One card may have two platforms, each with a file of its own.
    const std::string words =
        concat(device.name.substr(0, 80), ' ', device.platform.substr(0, 40), ' ', profile.name);
    std::string name;
    for (const char letter : to_lower(words)) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            name += letter;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    return folder / (name + ".tuning");
}

TuningChoice choose_tuning(const std::filesystem::path& folder,
                           std::span<const std::string_view> shipped, const Device& device,
                           const Profile& profile) {
    TuningChoice choice;
    const std::filesystem::path path = tuning_path(folder, device, profile);
    std::error_code absent;
    if (!folder.empty() && std::filesystem::exists(path, absent)) {
        std::string reason;
        try {
            const TuningFile file = read_tuning(path);
            reason = tuning_misfit(file, device, profile);
            if (reason.empty()) return {{path.filename().string(), file.values}};
        } catch (const Error& error) {
            reason = error.what();
        }
        choice.complaint = concat("the tuning file ", display_name(path), " is ignored: ", reason,
                                  "; `clprim tune` writes a new one");
    }
    for (const std::string_view text : shipped) {
        const TuningFile file = parse_tuning(text);
        if (tuning_misfit(file, device, profile).empty()) choice.tuning = {"shipped", file.values};
    }
    return choice;
}

}  // namespace clprim
