// On a clock that only the runners advance.

#include "bench/timing.hpp"

#include <doctest/doctest.h>

#include <array>

namespace clprim::bench {
namespace {

struct FakeTime {
    double seconds = 0;
    /// Each runner's letter once for each turn, and '.' for each pause.
    std::string log;
    Stopwatch stopwatch{5, 0.02, [this] { return seconds; }, [this] { log += '.'; }};

    Runner runner(char letter, const std::function<double()>& cost, std::size_t calls = 1) {
        return {[=, this] {
                    seconds += cost();
                    if (log.back() != letter) log += letter;
                },
                calls};
    }
};

TEST_CASE("implementations take turns, with a pause before each") {
    FakeTime time;
    const auto timings = time_interleaved(std::array{time.runner(
                                                         'a', [] { return 1e-3; }, 4),
                                                     time.runner('b', [] { return 0.05; })},
                                          time.stopwatch);
    CHECK(time.log == ".a.b.a.b.a.b.a.b.a.b.a.b");
    CHECK(timings[0].median_s * 4000 == doctest::Approx(1));
    CHECK(timings[1].median_s * 20 == doctest::Approx(1));
    CHECK(timings[1].batches == 5);
}

TEST_CASE("slow first calls are not counted, and an outlier moves neither median nor spread") {
    FakeTime time;
    const std::array costs{0.16, 0.08, 0.04, 0.04, 0.041, 0.9, 0.039, 0.04, 0.038};
    std::size_t call = 0;
    const Timing timing = time_interleaved(
        std::array{time.runner('a', [&] { return costs.at(call++); })}, time.stopwatch)[0];
    CHECK(call == costs.size());
    CHECK(timing.median_s * 25 == doctest::Approx(1));
    CHECK(timing.spread == doctest::Approx(0.05));
}

TEST_CASE("a time includes the wait for the device, and a host time leaves it out") {
    FakeTime time;
    Runner waiting = time.runner('a', [] { return 0.02; });
    waiting.wait = [&] { time.seconds += 0.1; };
    Runner held = waiting;
    held.hold = [&] { time.seconds += 0.01; };
    const auto timings = time_interleaved(std::array{waiting, held}, time.stopwatch);
    CHECK(timings[0].median_s == doctest::Approx(0.12));
    CHECK(timings[1].median_s == doctest::Approx(0.02));
}

TEST_CASE("an implementation that takes seconds gets fewer batches") {
    FakeTime time;
    const auto timings = time_interleaved(
        std::array{time.runner('a', [] { return 1.5; }), time.runner('b', [] { return 20.0; })},
        time.stopwatch);
    CHECK(timings[0].batches == 3);
    CHECK(timings[1].batches == 1);
}

}  // namespace
}  // namespace clprim::bench
