#pragma once

#include <clprim/handles.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace clprim {

/// Where and when a call runs: the last argument of every primitive.
struct Call {
    /// Another queue of the context's OpenCL context and device; null for the context's own.
    cl_command_queue queue = nullptr;
    /// Events that must finish before the call starts.
    std::span<const cl_event> wait = {};
    /// Receives an event that finishes with the call. The caller releases it.
    cl_event* event = nullptr;
    /// Gains the event of every kernel launch, for profiling. The caller releases them.
    std::vector<cl_event>* launch_events = nullptr;
    /// Compile and set scratch aside, but enqueue nothing and give no event, so that the same call
    /// later starts at once. Device views may have null buffers.
    bool prepare_only = false;
};

/// What a call takes of the device.
struct Usage {
    /// Device memory beside the caller's views. The context keeps it for later calls.
    std::size_t scratch_bytes = 0;
    std::size_t launches = 0;
};

}  // namespace clprim
