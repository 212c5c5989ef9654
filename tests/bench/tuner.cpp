#include "bench/tuner.hpp"

#include "api/engine.hpp"
#include "bench/small_cases.hpp"
#include "runtime/device_executor.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

namespace clprim::bench {
namespace {

using Verdict = Candidate::Verdict;

/// What a value of the made-up knob does to the context.
enum Effect : std::size_t { harmless, wrong, wrong_later, unbuildable, unlaunchable, harmless_too };

Context context_with_effect(cl_command_queue queue, const Tuning& tuning) {
    const std::size_t effect = tuning.value_or("made_up.knob", harmless);
    const auto change_source = [effect, programs = 0](std::string source) mutable {
        if (effect == wrong || (effect == wrong_later && ++programs > 1))
            return test::spoil_sums(source);
        if (effect == unbuildable) return source + "\n#error planted\n";
        // The kernels then demand groups of another size than they are launched in.
        const std::string_view demand = "reqd_work_group_size(GROUP_SIZE, 1, 1)";
        if (effect == unlaunchable)
            source.replace(source.find(demand), demand.size(), "reqd_work_group_size(1, 2, 1)");
        return source;
    };
    return Engine::make_context(std::make_unique<DeviceExecutor>(queue, "", change_source),
                                *Engine::of(test::default_context()).target());
}

/// In which the candidate is `speedups` times as fast, one timing after another.
TuningSearch search_of(std::vector<std::size_t> choices, std::vector<double> speedups) {
    return {.device = test::default_context().device(),
            .knobs = {{"made_up.knob", std::move(choices), "scan-u32"}},
            .benchmarks = test::small_cases(1 << 18),
            .seconds = 1e9,
            .open = context_with_effect,
            .time = [speedups = std::move(speedups), next = 0](std::span<const Runner>) mutable {
                return std::vector<Timing>{{speedups.at(next++), 0.05}, {1, 0.05}};
            }};
}

std::vector<Verdict> verdicts_of(const TuningOutcome& outcome) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(outcome.candidates.size());
    for (const Candidate& candidate : outcome.candidates) verdicts.push_back(candidate.verdict);
    return verdicts;
}

TEST_CASE("the tuner rejects a wrong candidate, and goes on after one that fails") {
    const TuningOutcome outcome =
        tune(search_of({wrong, unbuildable, unlaunchable, harmless_too}, {2, 2}));
    REQUIRE(outcome.candidates.size() == 4);
    CHECK(outcome.candidates[0].verdict == Verdict::wrong);
    CHECK(outcome.candidates[1].verdict == Verdict::failed);
    CHECK(test::contains(outcome.candidates[1].detail, "planted"));
    CHECK(outcome.candidates[2].verdict == Verdict::failed);
    CHECK(outcome.tuning.value_or("made_up.knob", 0) == harmless_too);
}

TEST_CASE("the tuner takes neither a gain within the noise nor one that does not repeat") {
    const TuningOutcome outcome = tune(search_of({10, 11, 12}, {0.5, 1.04, 2, 1}));
    CHECK(verdicts_of(outcome) == std::vector(3, Verdict::no_faster));
    CHECK(outcome.tuning.values.empty());
}

TEST_CASE("the tuner rejects a candidate that is right on its benchmark alone") {
    const TuningOutcome outcome = tune(search_of({wrong_later}, {2, 2}));
    CHECK(verdicts_of(outcome) == std::vector{Verdict::wrong});
    CHECK(outcome.candidates[0].detail.starts_with("scan/"));
    CHECK(outcome.tuning.values.empty());
}

TEST_CASE("with no time left the tuner keeps what it started from") {
    TuningSearch search = search_of({10, 11, 12}, {});
    search.start.values["made_up.knob"] = 11;
    search.seconds = 0;
    const TuningOutcome outcome = tune(search);
    CHECK(verdicts_of(outcome) == std::vector(2, Verdict::not_tried));
    CHECK(outcome.tuning.values == search.start.values);
}

}  // namespace
}  // namespace clprim::bench
