// Data that is larger than the device's buffers, and results that must keep their bits.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "api/engine.hpp"
#include "base/text.hpp"
#include "softmax/calls.hpp"

namespace clprim::test {
namespace {

constexpr std::size_t small_buffer = 20000;
constexpr Placement on_host{1, 0, true};

Context with_small_buffers(const Context& context) {
    return altered_context(context, [](Target& target) {
        // A piece holds at least one segment, and a CPU's are longer.
        target.profile.max_buffer = small_buffer * (target.profile.body == Body::cpu ? 4 : 1);
    });
}

SoftmaxTrial hosted(SoftmaxTrial trial) {
    trial.input = trial.second = trial.output = on_host;
    return trial;
}

/// The checked result of a trial, on the same input whatever its placements.
std::vector<std::byte> bits_of(const SoftmaxTrial& trial, const Context& context) {
    const Outcome outcome = run_case({"bits", trial}, context);
    REQUIRE_MESSAGE(outcome.verdict == Outcome::Verdict::passed, outcome.detail);
    return outcome.outputs.at(0).result.bytes;
}

std::vector<SoftmaxTrial> trials_to_cut() {
    const SoftmaxTrial::Mask padding{Type::u8, {2, 1, 1, 70}};
    std::vector<SoftmaxTrial> trials{
        {.shape = {200, 129}, .extremes = true},
        {.shape = {2, 70001}, .in_place = true},
        {.shape = {2, 2, 300, 70}, .mask = padding, .causal = true},
        {.shape = {100, 300}, .axis = 0},
        {.shape = {300, 100}, .backward = true},
    };
    if (core_only()) trials.resize(2);
    if (run_all()) {
        trials.push_back({.shape = {8, 33000}, .log = true, .extremes = true});
        trials.push_back({.shape = {33000, 2}, .axis = 0, .causal = true});
        trials.push_back({.shape = {45000}, .type = Type::f16, .backward = true, .in_place = true});
        trials.push_back({.shape = {3, 41000},
                          .type = Type::bf16,
                          .mask = SoftmaxTrial::Mask{Type::f32, {41000}},
                          .causal = true});
    }
    return trials;
}

}  // namespace

TEST_CASE("host data passes through in pieces, even a single row") {
    for (const Setup& setup : setups()) {
        if (!(run_all() || setup.label.ends_with("own")) || too_slow(setup)) continue;
        const Setup small{setup.label, with_small_buffers(setup.context)};
        for (const SoftmaxTrial& trial : trials_to_cut()) {
            check_case({concat("host ", trial.shape), hosted(trial)}, small);
            SoftmaxTrial mixed = trial;
            mixed.output = mixed.second = on_host;
            check_case({concat("mixed ", trial.shape), mixed}, small);
        }
    }
}

TEST_CASE("reproducible bits survive pieces, placement and another profile") {
    for (const Setup& setup : setups_like("reproducible")) {
        if (too_slow(setup)) continue;
        const Context small = with_small_buffers(setup.context);
        const Context cayman = altered_context(setup.context, [](Target& target) {
            target = make_target(named_profile("cayman"), true);
        });
        for (SoftmaxTrial trial : trials_to_cut()) {
            INFO(concat(setup.label, ": ", trial.shape));
            const std::vector<std::byte> bits = bits_of(trial, setup.context);
            CHECK((bits_of(hosted(trial), small) == bits));
            trial.input = {1, 3};
            trial.output = {2, 1};
            CHECK((bits_of(trial, setup.context) == bits));
            if (run_all() || trial.extremes) CHECK((bits_of(trial, cayman) == bits));
        }
    }
}

TEST_CASE("a row's reproducible bits do not depend on its batch") {
    Random random(1);
    for (const Setup& setup : setups_like("reproducible")) {
        for (const int axis : {0, 1}) {
            const HostArray logits =
                random_array(random, Type::f32, axis == 0 ? Shape{200, 9} : Shape{9, 200}, 3);
            const HostArray together = softmax_of(setup.context, logits, {.axis = axis});
            HostArray apart(Type::f32, logits.shape);
            for (std::size_t row = 0; row < 9; ++row) {
                softmax(setup.context, logits.view().slice(1 - axis, row, 1),
                        apart.view().slice(1 - axis, row, 1), {.axis = axis});
            }
            CHECK((apart.bytes == together.bytes));
        }
    }
}

TEST_CASE("one row of 300 million, which passes in real pieces" * doctest::skip(!run_all())) {
    if (too_slow(setups().front())) return;
    constexpr std::size_t periods = 100'000'000;
    std::vector<float> row(3 * periods);
    for (std::size_t index = 0; index < row.size(); ++index) row[index] = index % 3;
    CHECK(softmax(default_context(), row, row).launches > 2);
    const double sum = periods * (1 + std::exp(1.0) + std::exp(2.0));
    const std::vector<double> exact{1 / sum, std::exp(1.0) / sum, std::exp(2.0) / sum};
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < row.size(); ++index)
        wrong += std::fabs(row[index] / exact[index % 3] - 1) < 1e-4 ? 0 : 1;
    CHECK(wrong == 0);
}

TEST_CASE("more than 2^32 elements in all" * doctest::skip(!run_all())) {
    if (too_slow(setups().front())) return;
    constexpr std::size_t length = 4096;
    constexpr std::size_t rows = (1 << 20) + 3;
    Random random(32);
    const HostArray row = random_array(random, Type::bf16, {length});
    const HostArray result = softmax_of(default_context(), row);
    REQUIRE(!find_mismatch(result, softmax_reference(row)));

    std::vector<std::byte> bytes;
    bytes.reserve(rows * row.bytes.size());
    for (std::size_t count = 0; count < rows; ++count)
        bytes.insert(bytes.end(), row.bytes.begin(), row.bytes.end());
    const View all = View::host(bytes.data(), Type::bf16, {rows, length});
    softmax(default_context(), all, all);
    std::size_t wrong = 0;
    for (std::size_t start = 0; start < bytes.size(); start += row.bytes.size())
        wrong += std::memcmp(&bytes[start], result.at(0), row.bytes.size()) == 0 ? 0 : 1;
    CHECK(wrong == 0);
}

TEST_CASE("a kernel reaches past element 2^32 of a buffer" * doctest::skip(!run_all())) {
    constexpr std::size_t length = 100;
    constexpr std::size_t pitch = (std::size_t{1} << 31) + 1000;
    Random random(33);
    const HostArray logits = random_array(random, Type::f32, {3, length});
    HostArray mask(Type::u8, logits.shape);
    for (std::size_t index = 0; index < mask.size(); ++index)
        mask.set_integer(index, random.below(2));
    for (const Setup& setup : setups()) {
        Engine& engine = Engine::of(setup.context);
        const Profile profile = engine.target()->profile;
        if (profile.address_bits < 64 || profile.max_buffer < 2 * pitch + length) {
            note_skipped(setup.label + ": no buffer of 2^32 bytes");
            continue;
        }
        const Buffer buffer = engine.executor().allocate(2 * pitch + length);
        Chain chain = engine.executor().start({});
        for (std::size_t row = 0; row < 3; ++row)
            engine.executor().write(buffer.get(), row * pitch, {mask.at(row * length), length},
                                    chain);
        const HostArray result = softmax_of(
            setup.context, logits, {.mask = View(buffer.get(), Type::u8, mask.shape, 0, pitch)});
        CHECK_MESSAGE(!find_mismatch(result, softmax_reference(logits, {}, &mask)), setup.label);
    }
}

}  // namespace clprim::test
