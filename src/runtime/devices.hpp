#pragma once

#include <clprim/device.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "plan/profile.hpp"

namespace clprim {

struct Platform {
    std::string name;
    std::vector<Device> devices;
};

/// Every platform, those with no device too, in the order of `devices()`.
std::vector<Platform> platforms();

Device describe_device(cl_device_id handle);

/// Derived from what the device reports.
Profile device_profile(cl_device_id handle);

/// By index or part of a name; by CLPRIM_DEVICE, or else the best, where `choice` is empty.
Device choose_device(std::string_view choice);

/// The devices that CLPRIM_DEVICE lists, between commas; all where it is unset. Never empty, and a
/// listed device that is missing is an error.
std::vector<Device> listed_devices();

/// The positions in `all` that an index or part of a name picks.
std::vector<std::size_t> matching_devices(const std::vector<Device>& all, std::string_view choice);

}  // namespace clprim
