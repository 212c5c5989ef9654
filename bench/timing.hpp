#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bench/job.hpp"

namespace clprim::bench {

struct Timing {
    /// Of one call.
    double median_s = 0;
    /// The distance between the quartiles, as a share of the median.
    double spread = 0;
    std::size_t batches = 0;
};

double steady_seconds();

/// Returns once no thread of this process is busy. OpenMP, TBB and ggml spin for a while after
/// their work, and would take cores from whatever is timed next.
void wait_for_idle_threads();

struct Stopwatch {
    std::size_t batches = 9;
    /// Calls follow each other until a batch takes about this long.
    double batch_s = 0.02;
    std::function<double()> now = steady_seconds;
    std::function<void()> pause = wait_for_idle_threads;
};

/// Warms each runner up until its time settles, then times one batch of each in turn, so that a
/// machine whose speed drifts treats them alike. One that takes seconds gets fewer batches.
std::vector<Timing> time_interleaved(std::span<const Runner> runners, const Stopwatch& stopwatch);

}  // namespace clprim::bench
