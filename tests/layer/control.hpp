#pragma once

#include <cstddef>
#include <map>
#include <string>

namespace clprim::test {

/// What the test and the OpenCL layer share. Only one thread may make OpenCL calls.
struct LayerControl {
    /// Calls so far, by name and in all. Releases are not counted, and never fail.
    std::map<std::string, long> calls_to;
    long calls = 0;
    /// The call that brings `calls` to this number fails, and leaves its name.
    long failing_call = -1;
    std::string failed;
    /// References made less references released, over every kind of object.
    long references = 0;
    /// Calls and queries that OpenCL 1.1 lacks. All are refused.
    long refused = 0;

    /// Answers to clGetDeviceInfo, as bytes, in place of the driver's.
    std::map<unsigned, std::string> device_answers;
    /// Where not 0, what the driver is said to allow.
    std::size_t kernel_group_limit = 0;
    std::size_t buffer_limit = 0;
    std::size_t largest_group_launched = 0;
    std::string last_build_options;
};

}  // namespace clprim::test

extern "C" __attribute__((visibility("default"))) clprim::test::LayerControl*
clprim_layer_control();
