#pragma once

#include <clprim/export.h>
#include <clprim/handles.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace clprim {

enum class DeviceKind { gpu, cpu, other };

struct Device {
    cl_device_id handle = nullptr;
    /// The board's name where the driver gives one, else the chip's.
    std::string name;
    std::string platform;
    std::string vendor;
    std::string driver;
    /// As the device reports it, such as "OpenCL 1.2 AMD-APP".
    std::string version;
    DeviceKind kind = DeviceKind::other;
    std::uint64_t memory_bytes = 0;
    std::uint64_t max_buffer_bytes = 0;
};

/// Every OpenCL device; a position in this list is the device's index.
CLPRIM_API std::vector<Device> devices();

}  // namespace clprim
