#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "runtime/devices.hpp"
#include "runtime/opencl.hpp"

namespace clprim {
namespace {

constexpr cl_device_info capability_major_nv = 0x4000;
constexpr cl_device_info capability_minor_nv = 0x4001;
constexpr cl_device_info wavefront_width_amd = 0x4043;
constexpr cl_uint amd_vendor = 0x1002;

bool has_extension(cl_device_id device, std::string_view name) {
    const std::string all =
        concat(' ', device_info<std::string>(device, CL_DEVICE_EXTENSIONS), ' ');
    return all.find(concat(' ', name, ' ')) != std::string::npos;
}

/// "OpenCL C 1.2 ..." or "OpenCL 1.2 ..." as 120.
int version_number(cl_device_id device, cl_device_info name) {
    const auto text = device_info<std::string>(device, name);
    const std::size_t point = text.find('.');
    if (point == 0 || point == std::string::npos || point + 1 == text.size()) return 110;
    return (text[point - 1] - '0') * 100 + (text[point + 1] - '0') * 10;
}

/// Before version 7, pocl lists shuffles, but its compiler crashes on ours.
bool is_early_pocl(cl_device_id device) {
    return device_info<std::string>(device, CL_DEVICE_VERSION).find("PoCL") != std::string::npos &&
           device_info<std::string>(device, CL_DRIVER_VERSION).find('.') == 1 &&
           version_number(device, CL_DRIVER_VERSION) < 700;
}

int subgroup_language_of(cl_device_id device) {
    if (is_early_pocl(device)) return 0;
    if (has_extension(device, "cl_intel_subgroups")) return 120;
    const bool amd = device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID) == amd_vendor;
    const bool shuffles = has_extension(device, "cl_khr_subgroup_shuffle") ||
                          (amd && has_extension(device, "cl_khr_subgroups"));
    if (!shuffles) return 0;
    // An OpenCL 3.0 device names only its newest language that has no optional parts.
    if (version_number(device, CL_DEVICE_VERSION) >= 300) return 300;
    return version_number(device, CL_DEVICE_OPENCL_C_VERSION) >= 200 ? 200 : 0;
}

/// What any device can say of itself.
Profile generic_profile(cl_device_id device) {
    Profile profile{.name = "generic", .lanes = 32};
    profile.language = std::clamp(version_number(device, CL_DEVICE_OPENCL_C_VERSION), 110, 120);
    profile.address_bits = static_cast<int>(device_info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS));
    profile.max_group_size =
        std::bit_floor(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    profile.local_memory = device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    profile.max_buffer = device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    profile.compute_units = std::max(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
    profile.has_f64 = has_extension(device, "cl_khr_fp64");
    profile.has_int64 = device_info<std::string>(device, CL_DEVICE_PROFILE) == "FULL_PROFILE";
    profile.subgroup_language = subgroup_language_of(device);
    return profile;
}

void refine_for_nvidia(Profile& profile, cl_device_id device) {
    const auto capability =
        static_cast<int>(device_info<cl_uint>(device, capability_major_nv) * 10 +
                         device_info<cl_uint>(device, capability_minor_nv));
    const bool shuffles = capability >= 30;
    profile.name = shuffles ? "nvidia" : "fermi";
    if (!shuffles) return;
    profile.dialect = Dialect::nvidia;
    profile.nvidia_capability = capability;
    // Look-back needs the scoped loads and stores of Volta.
    profile.groups_make_progress = capability >= 70;
}

void refine_for_amd(Profile& profile, cl_device_id device) {
    cl_uint wavefront = 64;
    // Mesa and early Catalyst drivers lack this query, and leave the value alone.
    if (has_extension(device, "cl_amd_device_attribute_query")) {
        clGetDeviceInfo(device, wavefront_width_amd, sizeof wavefront, &wavefront, nullptr);
    }
    profile.lanes = wavefront == 32 ? 32 : 64;
    profile.max_group_size = std::min<std::size_t>(profile.max_group_size, 256);
    profile.name = wavefront == 32 ? "rdna" : "gcn";
    // TeraScale is the family with 32-bit addresses and no 64-bit atomics.
    if (profile.address_bits == 32 && !has_extension(device, "cl_khr_int64_base_atomics")) {
        profile.name = "cayman";
        profile.language = 110;
        profile.has_int64 = false;
        // Mesa claims doubles that its compiler rejects.
        profile.has_f64 = profile.has_f64 && has_extension(device, "cl_amd_fp64");
    }
}

}  // namespace

Profile device_profile(cl_device_id handle) {
    Profile profile = generic_profile(handle);
    const auto type = device_info<cl_device_type>(handle, CL_DEVICE_TYPE);
    if ((type & CL_DEVICE_TYPE_GPU) == 0) {
        // Mesa's llvmpipe reports no vectors. It runs work-items as a GPU does, and silently ends
        // the long loops of a CPU body.
        if (device_info<cl_uint>(handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) >= 4) {
            profile.name = "cpu";
            profile.body = Body::cpu;
            profile.lanes = 1;
            profile.max_groups = named_profile("cpu").max_groups;
        }
    } else if (has_extension(handle, "cl_nv_device_attribute_query")) {
        refine_for_nvidia(profile, handle);
    } else if (device_info<cl_uint>(handle, CL_DEVICE_VENDOR_ID) == amd_vendor) {
        refine_for_amd(profile, handle);
    }
    if (profile.body == Body::gpu && profile.dialect == Dialect::local_memory &&
        profile.subgroup_language != 0) {
        profile.dialect = Dialect::subgroup;
        profile.language = profile.subgroup_language;
    }
    profile.lanes = std::min(profile.lanes, profile.max_group_size);
    return profile;
}

}  // namespace clprim
