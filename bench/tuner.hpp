#pragma once

#include <clprim/context.hpp>

#include <functional>
#include <string>
#include <vector>

#include "bench/cases.hpp"
#include "bench/timing.hpp"
#include "plan/tuning.hpp"

namespace clprim::bench {

struct TuningSearch {
    Device device;
    std::vector<Knob> knobs;
    /// Holds the case of every knob.
    std::vector<Benchmark> benchmarks;
    Tuning start;
    /// No candidate is started after this long.
    double seconds = 0;
    /// A context on the queue that plans with the tuning.
    std::function<Context(cl_command_queue, const Tuning&)> open;
    std::function<void(const std::string&)> announce = [](const std::string&) {};
    std::function<std::vector<Timing>(std::span<const Runner>)> time =
        [](std::span<const Runner> runners) { return time_interleaved(runners, {7}); };
};

struct Candidate {
    enum class Verdict { adopted, no_faster, wrong, failed, not_tried };

    std::string knob;
    std::size_t value = 0;
    Verdict verdict = Verdict::not_tried;
    /// Over the best before it; 0 if it was not timed.
    double speedup = 0;
    /// What was wrong, or how it failed.
    std::string detail = {};
};

std::string_view name_of(Candidate::Verdict verdict);

struct TuningOutcome {
    Tuning tuning;
    std::vector<Candidate> candidates;
};

/// Changes one knob at a time, and keeps a value that twice runs clearly faster than the best so
/// far, with the right result on the knob's case and on its primitive's core catalogue cases.
TuningOutcome tune(const TuningSearch& search);

}  // namespace clprim::bench
