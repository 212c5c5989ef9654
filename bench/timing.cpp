#include "bench/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <numeric>
#include <thread>

namespace clprim::bench {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     position - static_cast<double>(below));
}

/// The batches of one runner.
class Sampler {
public:
    Sampler(const Runner& runner, const Stopwatch& stopwatch)
        : runner_(runner), stopwatch_(stopwatch) {}

    /// Until two batches in a row agree, or for as long as 25 batches should take.
    void warm_up() {
        constexpr double settled = 0.05;
        constexpr double max_runs = 4096;
        stopwatch_.pause();
        const double deadline = stopwatch_.now() + 25 * stopwatch_.batch_s;
        for (double previous = 0;;) {
            const double run_s = std::max(time_runs(runs_), 1e-9);
            const bool was_full = run_s * static_cast<double>(runs_) >= stopwatch_.batch_s / 2 ||
                                  static_cast<double>(runs_) == max_runs;
            runs_ = static_cast<std::size_t>(
                std::clamp(std::round(stopwatch_.batch_s / run_s), 1.0, max_runs));
            if (was_full && std::abs(run_s - previous) <= settled * run_s) return;
            if (stopwatch_.now() > deadline) return;
            previous = run_s;
        }
    }

    void take_batch() {
        const double spent_s = std::accumulate(run_times_.begin(), run_times_.end(), 0.0);
        if (spent_s > (run_times_.size() < 3 ? 10 : 2)) return;
        stopwatch_.pause();
        // Untimed, to wake the threads and clocks that the pause let rest.
        if (runs_ > 1) time_runs(1 + runs_ / 8);
        run_times_.push_back(time_runs(runs_));
    }

    Timing timing() {
        std::sort(run_times_.begin(), run_times_.end());
        const double median = quantile(run_times_, 0.5);
        const double range = quantile(run_times_, 0.75) - quantile(run_times_, 0.25);
        return {median / static_cast<double>(runner_.calls), median > 0 ? range / median : 0,
                run_times_.size()};
    }

private:
    /// The mean time of `runs` runs.
    double time_runs(std::size_t runs) {
        double seconds = 0;
        if (runner_.hold) {
            for (std::size_t run = 0; run < runs; ++run) {
                runner_.hold();
                const double start = stopwatch_.now();
                runner_.run();
                seconds += stopwatch_.now() - start;
                runner_.wait();
            }
        } else {
            const double start = stopwatch_.now();
            for (std::size_t run = 0; run < runs; ++run) runner_.run();
            runner_.wait();
            seconds = stopwatch_.now() - start;
        }
        return seconds / static_cast<double>(runs);
    }

    const Runner& runner_;
    const Stopwatch& stopwatch_;
    std::size_t runs_ = 1;
    std::vector<double> run_times_;
};

}  // namespace

double steady_seconds() {
    const auto since_epoch = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(since_epoch).count();
}

void wait_for_idle_threads() {
    // The system adds up other threads' time once a tick, which may be 10 ms. The longest that a
    // known library spins is LLVM's OpenMP, for 200 ms.
    constexpr int nap_ms = 11;
    for (int waited_ms = 0; waited_ms < 300; waited_ms += nap_ms) {
        const std::clock_t before = std::clock();
        std::this_thread::sleep_for(std::chrono::milliseconds(nap_ms));
        if ((std::clock() - before) * 1000 / CLOCKS_PER_SEC < nap_ms / 4) return;
    }
}

std::vector<Timing> time_interleaved(std::span<const Runner> runners, const Stopwatch& stopwatch) {
    std::vector<Sampler> samplers;
    for (const Runner& runner : runners) samplers.emplace_back(runner, stopwatch).warm_up();
    for (std::size_t batch = 0; batch < stopwatch.batches; ++batch) {
        for (Sampler& sampler : samplers) sampler.take_batch();
    }
    std::vector<Timing> timings;
    timings.reserve(samplers.size());
    for (Sampler& sampler : samplers) timings.push_back(sampler.timing());
    return timings;
}

}  // namespace clprim::bench
