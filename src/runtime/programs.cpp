#include "runtime/programs.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "generate/source.hpp"
#include "runtime/disk_cache.hpp"

namespace clprim {
namespace {

/// An array that clGetProgramInfo gives; empty if it fails.
template <typename Value>
std::vector<Value> program_list(cl_program program, cl_program_info name) {
    std::size_t bytes = 0;
    if (clGetProgramInfo(program, name, 0, nullptr, &bytes) != CL_SUCCESS) return {};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
    std::vector<Value> values(bytes / sizeof(Value));
    if (clGetProgramInfo(program, name, bytes, values.data(), nullptr) != CL_SUCCESS) return {};
    return values;
}

std::size_t group_limit_of(cl_kernel kernel, const Device& device) {
    // Mesa 22's rusticl gives the subgroup size for every kernel, yet launches the device's
    // largest.
    if (device.platform == "rusticl" && device.driver.starts_with("22.")) {
        return device_info<std::size_t>(device.handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    }
    const auto limit = query<std::size_t>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo,
                                          kernel, device.handle, CL_KERNEL_WORK_GROUP_SIZE);
    if (device.platform != "NVIDIA CUDA") return limit;
    // NVIDIA's compiler fits a kernel's registers to its required size, so that size launches.
    const auto required =
        query<std::array<std::size_t, 3>>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo,
                                          kernel, device.handle, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    return std::max(limit, required[0] * required[1] * required[2]);
}

}  // namespace

Programs::Programs(cl_context context, Device device, std::string cache_folder, SourceFilter filter)
    : context_(context),
      device_(std::move(device)),
      cache_folder_(std::move(cache_folder)),
      filter_(std::move(filter)) {}

const Kernel& Programs::kernel(const Recipe& recipe, const std::string& name) {
    const std::lock_guard lock(mutex_);
    auto entry = entries_.find(recipe);
    if (entry == entries_.end()) entry = entries_.emplace(recipe, Entry{obtain(recipe), {}}).first;
    auto& [program, kernels] = entry->second;
    if (const auto known = kernels.find(name); known != kernels.end()) return known->second;

    Kernel made{create("clCreateKernel", clCreateKernel, program.get(), name.c_str()),
                program.get()};
    made.max_group_size = group_limit_of(made.handle.get(), device_);
    ++counts_.kernels;
    return kernels.emplace(name, std::move(made)).first->second;
}

Programs::Counts Programs::counts() const {
    const std::lock_guard lock(mutex_);
    return counts_;
}

Owned<cl_program> Programs::obtain(const Recipe& recipe) {
    std::string source = generate_source(recipe);
    if (filter_) source = filter_(std::move(source));
    const std::string options = build_options(recipe);
    const std::string key = concat(device_.platform, '\n', device_.name, '\n', device_.version,
                                   '\n', device_.driver, '\n', options, '\n', source);
    const bool on_disk = !cache_folder_.empty();
    if (const auto binary = on_disk ? load_cached(cache_folder_, key) : std::nullopt) {
        if (Owned<cl_program> program = load(*binary, options)) {
            ++counts_.loaded;
            return program;
        }
    }
    Owned<cl_program> program = compile(recipe, source);
    ++counts_.compiled;
    if (const std::string binary = on_disk ? binary_of(program.get()) : ""; !binary.empty()) {
        store_cached(cache_folder_, key, binary);
    }
    return program;
}

Owned<cl_program> Programs::load(const std::string& binary, const std::string& options) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    Owned<cl_program> program(
        clCreateProgramWithBinary(context_, 1, &device_.handle, &size, &bytes, nullptr, nullptr));
    if (program && clBuildProgram(program.get(), 1, &device_.handle, options.c_str(), nullptr,
                                  nullptr) != CL_SUCCESS) {
        program.reset();
    }
    return program;
}

Owned<cl_program> Programs::compile(const Recipe& recipe, const std::string& source) const {
    const char* text = source.c_str();
    auto program = create("clCreateProgramWithSource", clCreateProgramWithSource, context_, 1U,
                          &text, nullptr);
    const cl_int code = clBuildProgram(program.get(), 1, &device_.handle,
                                       build_options(recipe).c_str(), nullptr, nullptr);
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS) {
        check(code, "clBuildProgram");
        return program;
    }
    const std::string log =
        locate_messages(query<std::string>("clGetProgramBuildInfo", clGetProgramBuildInfo,
                                           program.get(), device_.handle, CL_PROGRAM_BUILD_LOG),
                        source);
    if (!recipe.supplied_files.empty()) {
        fail(Status::invalid_argument, "the OpenCL C given to the call does not compile:\n", log);
    }
    fail(Status::build_failed, recipe.root, " does not build on ", printable(device_.name), ":\n",
         log);
}

std::string Programs::binary_of(cl_program program) const {
    // The OpenCL context may have other devices, for which nothing was built. The specification
    // lists a binary for each of them, and pocl only the one that exists.
    const auto handles = program_list<cl_device_id>(program, CL_PROGRAM_DEVICES);
    const auto sizes = program_list<std::size_t>(program, CL_PROGRAM_BINARY_SIZES);
    const auto place = std::find(handles.begin(), handles.end(), device_.handle) - handles.begin();
    const std::size_t own = sizes.size() == 1 ? 0 : static_cast<std::size_t>(place);
    if (own >= sizes.size()) return {};
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> pointers(sizes.size());
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        binaries[index].resize(sizes[index]);
        pointers[index] = binaries[index].data();
    }
    const cl_int code = clGetProgramInfo(program, CL_PROGRAM_BINARIES,
                                         pointers.size() * sizeof(char*), pointers.data(), nullptr);
    return code == CL_SUCCESS ? std::move(binaries[own]) : std::string();
}

}  // namespace clprim
