#include "runtime/devices.hpp"

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/options.hpp"

namespace clprim::cli {
namespace {

std::string explain_empty(const Platform& platform) {
    const std::string name = to_lower(platform.name);
    if (name == "rusticl") {
        return "Mesa shows only the drivers named in RUSTICL_ENABLE: set it to radeonsi, r600, "
               "iris, "
               "nouveau or llvmpipe";
    }
    if (name == "clover")
        return "Mesa found no Radeon card that it may use; LP_CL=1 adds its CPU device";
    return "the driver found none of its hardware, or this user may not open it (see the groups "
           "render and video)";
}

/// The loader finds drivers through .icd files, and is silent about one that is missing or broken.
std::vector<std::string> loader_hints(std::size_t platform_count) {
    namespace fs = std::filesystem;
    const fs::path folder = environment("OCL_ICD_VENDORS").value_or("/etc/OpenCL/vendors");
    std::error_code error;
    std::string names;
    std::size_t count = 0;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() != ".icd") continue;
        names += concat(count++ == 0 ? "" : ", ", display_name(entry.path().filename()));
    }
    std::vector<std::string> hints;
    if (count > platform_count) {
        hints.push_back(concat(
            "only ", platform_count, " of the drivers in ", display_name(folder), " (", names,
            ") loaded: an ICD file may name a missing library; LD_DEBUG=files shows which"));
    } else if (platform_count == 0) {
        hints.push_back(concat("there is no ICD file in ", display_name(folder),
                               ", so no driver is registered"));
    }
    if (has_nvidia_driver() && names.find("nvidia") == std::string::npos &&
        fs::is_directory(folder, error)) {
        hints.push_back(concat(
            "NVIDIA's driver is running but has no ICD file: write libnvidia-opencl.so.1 to ",
            display_name(folder / "nvidia.icd")));
    }
    return hints;
}

Json device_json(const Device& device, std::size_t index, ContextOptions options) {
    Json entry{{"index", index},
               {"name", device.name},
               {"platform", device.platform},
               {"vendor", device.vendor},
               {"kind", device.kind == DeviceKind::gpu   ? "gpu"
                        : device.kind == DeviceKind::cpu ? "cpu"
                                                         : "other"},
               {"opencl", device.version},
               {"driver", device.driver},
               {"memory_bytes", device.memory_bytes},
               {"max_buffer_bytes", device.max_buffer_bytes}};
    ContextState state{"none", "none", "none"};
    try {
        options.device = concat(index);
        state = Context::open(options).state();
    } catch (const Error& error) {
        // One broken driver must not hide the others.
        state.notes = {error.what()};
    }
    entry.update({{"profile", state.profile},
                  {"dialect", state.dialect},
                  {"tuning", state.tuning},
                  {"notes", state.notes}});
    return entry;
}

void print_device(const Json& device) {
    const auto field = [&](const char* name) { return printable(device[name].get<std::string>()); };
    print(concat(device["index"].get<std::size_t>(), ": ", field("name"),
                 device["default"] ? " (default)" : "", "\n   ", field("kind"), " on ",
                 field("platform"), ", driver ", field("driver"), "\n   ", field("opencl"),
                 "\n   memory ", format_bytes(device["memory_bytes"]), ", largest buffer ",
                 format_bytes(device["max_buffer_bytes"]), "\n   profile ", field("profile"),
                 ", dialect ", field("dialect"), ", tuning ", field("tuning"), "\n"));
    for (const Json& remark : device["notes"])
        print(concat("   note: ", printable(remark.get<std::string>()), "\n"));
}

void print_listing(const Json& listing) {
    for (const Json& device : listing["devices"]) print_device(device);
    for (const Json& platform : listing["empty_platforms"]) {
        print(concat(printable(platform["name"].get<std::string>()),
                     " has no device: ", platform["reason"].get<std::string>(), "\n"));
    }
    for (const Json& hint : listing["hints"])
        print(concat("Hint: ", hint.get<std::string>(), "\n"));
}

Exit list_devices(const Arguments& arguments) {
    const ContextOptions options = context_options(arguments);
    if (!options.profile.empty()) named_profile(options.profile);
    const std::vector<Platform> found = platforms();
    Json listing{{"version", 1},
                 {"devices", Json::array()},
                 {"empty_platforms", Json::array()},
                 {"hints", loader_hints(found.size())}};
    for (const Platform& platform : found) {
        if (!platform.devices.empty()) continue;
        listing["empty_platforms"].push_back(
            {{"name", platform.name}, {"reason", explain_empty(platform)}});
    }

    // The listing is most wanted when no device can be chosen, so that error comes after it.
    std::exception_ptr failure;
    cl_device_id chosen = nullptr;
    try {
        chosen = choose_device(options.device).handle;
    } catch (const Error&) {
        failure = std::current_exception();
    }
    const std::vector<Device> all = devices();
    for (const std::size_t index : matching_devices(all, options.device)) {
        listing["devices"].push_back(device_json(all[index], index, options));
        listing["devices"].back()["default"] = all[index].handle == chosen;
    }
    arguments.has("--json") ? print_json(listing) : print_listing(listing);
    if (failure) std::rethrow_exception(failure);
    return Exit::fine;
}

}  // namespace

Command devices_command() {
    return {"devices", "List the OpenCL devices, and what runs on each", "clprim devices",
            device_parameters(), list_devices};
}

}  // namespace clprim::cli
