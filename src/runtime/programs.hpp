#pragma once

#include <clprim/device.hpp>

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "generate/recipe.hpp"
#include "runtime/opencl.hpp"

namespace clprim {

struct Kernel {
    Owned<cl_kernel> handle;
    cl_program program = nullptr;
    /// The driver's limit for this kernel, which may be below the device's.
    std::size_t max_group_size = 0;
    /// The launch whose scalars it holds, or 0. The executor's lock guards it.
    mutable std::uint64_t launch_number = 0;
};

/// Changes generated source before it is compiled. The tests plant faults with it.
using SourceFilter = std::function<std::string(std::string)>;

/// The programs and kernels of one device, each built once. Safe to use from any thread.
class Programs {
public:
    struct Counts {
        std::size_t compiled = 0;
        std::size_t loaded = 0;
        std::size_t kernels = 0;
    };

    /// An empty `cache_folder` keeps nothing on disk.
    Programs(cl_context context, Device device, std::string cache_folder, SourceFilter filter);

    /// The kernel lives as long as this object.
    const Kernel& kernel(const Recipe& recipe, const std::string& name);

    [[nodiscard]] Counts counts() const;

private:
    struct Entry {
        Owned<cl_program> program;
        std::map<std::string, Kernel> kernels;
    };

    Owned<cl_program> obtain(const Recipe& recipe);
    [[nodiscard]] Owned<cl_program> load(const std::string& binary,
                                         const std::string& options) const;
    [[nodiscard]] Owned<cl_program> compile(const Recipe& recipe, const std::string& source) const;
    [[nodiscard]] std::string binary_of(cl_program program) const;

    cl_context context_;
    Device device_;
    std::string cache_folder_;
    SourceFilter filter_;

    mutable std::mutex mutex_;
    std::map<Recipe, Entry> entries_;
    Counts counts_;
};

}  // namespace clprim
