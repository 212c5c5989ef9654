#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/job.hpp"

namespace clprim::bench {

/// What a case is measured against.
enum class Ceiling { none, copy, read, multiply_add, upload, download, launch };

std::string_view name_of(Ceiling ceiling);
std::string_view name_of(Work work);

/// What is timed.
enum class Mode {
    device_views,
    host_views,   ///< With the transfers.
    host_time,    ///< The host's time to enqueue a repeated call.
    first_result  ///< From opening the device, with a warm disk cache.
};

/// The shortest run that has a case. Each run has the cases of the shorter ones.
enum class Scope { summary, quick, full, by_name };

struct Benchmark {
    std::string name;
    Task task;
    Ceiling ceiling = Ceiling::copy;
    Scope scope = Scope::full;
    /// Cases of one series differ only in size.
    std::string series = {};
    Mode mode = Mode::device_views;
    /// Run Cayman's plan, which is what an unknown GPU gets.
    bool portable = false;
    /// Made smaller than usual, to fit the device.
    bool reduced = false;
    std::size_t copies = 1;
    /// The data is small enough to stay in a cache from call to call.
    bool cached = false;
    /// For an awkward case, the round and aligned task that takes turns with it.
    std::optional<Task> round_task = {};
};

/// What the sizes of the cases depend on.
struct Capacity {
    bool is_cpu = false;
    std::uint64_t memory_bytes = 0;
    std::uint64_t max_buffer_bytes = 0;
    std::uint64_t cache_bytes = 0;
};

Capacity capacity_of(const Device& device);

/// Every case, sized for the device. The names are the same on all devices.
std::vector<Benchmark> benchmarks(const Capacity& capacity);

/// Refuses an unknown name, and suggests the nearest.
const Benchmark& find_benchmark(const std::vector<Benchmark>& all, std::string_view name);

std::size_t input_elements(const Task& task);
std::size_t output_elements(const Task& task);
std::size_t weight_bytes(const Task& task);
/// What one call must move: input, flags and output once each, or the weights.
std::size_t bytes_moved(const Task& task);
/// The arithmetic that the task's definition asks for.
double operations(const Task& task);
/// Such as "2^26" or "8192 x 8192".
std::string size_text(const Task& task);

}  // namespace clprim::bench
