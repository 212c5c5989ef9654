#include <doctest/doctest.h>

#include <array>

#include "api/engine.hpp"
#include "base/text.hpp"
#include "softmax/calls.hpp"

namespace clprim::test {
namespace {

Placement any_placement(Random& random) {
    return {random.below(2) * random.below(17), random.below(2) * random.below(5),
            random.below(5) == 0};
}

/// The options, which decide the programs.
SoftmaxTrial any_kind(Random& random) {
    constexpr std::array types{Type::f32, Type::f16, Type::bf16, Type::f64};
    SoftmaxTrial kind{.type = types[random.below(types.size())], .log = random.below(2) == 0};
    kind.backward = random.below(4) == 0;
    if (kind.backward) return kind;
    kind.causal = random.below(2) == 0;
    const std::array masks{Type::u8, Type::f32, kind.type};
    if (random.below(3) != 0) kind.mask = {masks[random.below(masks.size())], {}};
    return kind;
}

/// All that may change without a new program, with rows of `longest` or up to half as many.
SoftmaxTrial any_variant(SoftmaxTrial trial, std::size_t longest, bool last_axis, Random& random) {
    const std::size_t rank = 2 + random.below(longest > 1000 ? 1 : 3);
    const std::size_t axis = last_axis ? rank - 1 : random.below(rank - 1);
    for (std::size_t index = 0; index < rank; ++index) {
        const std::size_t other = index + 1 == rank ? 8 + random.below(30) : 1 + random.below(4);
        trial.shape.push_back(index == axis ? longest - random.below(longest / 2) : other);
    }
    for (std::size_t index = random.below(rank); trial.mask && index < rank; ++index)
        trial.mask->shape.push_back(random.below(3) == 0 ? 1 : trial.shape[index]);
    trial.axis = static_cast<int>(axis) - (random.below(2) == 0 ? static_cast<int>(rank) : 0);
    trial.scale = random.below(2) == 0 ? 1 : random.normal();
    trial.extremes = random.below(2) == 0;
    trial.in_place = random.below(3) == 0;
    trial.input = any_placement(random);
    trial.second = any_placement(random);
    trial.output = any_placement(random);
    return trial;
}

void check_trial(const std::string& name, const SoftmaxTrial& trial, const Setup& setup) {
    check_case({concat(name, ", ", trial.shape, " of ", trial.type, ", axis ", trial.axis), trial,
                false, trial.type == Type::f64},
               setup);
}

Setup tuned(const Setup& setup, const std::string& knob, std::size_t value) {
    return {concat(setup.label, " with ", knob, " = ", value),
            altered_context(setup.context,
                            [&](Target& target) { target.tuning.values[knob] = value; })};
}

}  // namespace

TEST_CASE("random shapes, types, placements and options") {
    constexpr std::array<std::size_t, 6> lengths{8, 64, 256, 1024, 4096, 40000};
    for (std::size_t round = 0; round < (run_all() ? 24 : core_only() ? 1 : 4); ++round) {
        Random random(round);
        const Setup& setup = setups()[round % setups().size()];
        if (too_slow(setup)) continue;
        const SoftmaxTrial kind = any_kind(random);
        const bool last_axis = random.below(3) != 0;
        const std::size_t longest = lengths[random.below(lengths.size() - (last_axis ? 0 : 1))];
        for (std::size_t variant = 0; variant < 8; ++variant) {
            check_trial(concat("round ", round, ".", variant),
                        any_variant(kind, longest, last_axis, random), setup);
        }
    }
}

TEST_CASE("streamed stores meet every alignment, in dense rows and pitched ones") {
    for (const Setup& own : setups_like("own")) {
        if (Engine::of(own.context).target()->profile.body != Body::cpu || too_slow(own)) continue;
        const Setup setup = tuned(own, "softmax.streaming_kib", 0);
        for (const Type type : {Type::f32, Type::f16}) {
            for (const std::size_t length : {16, 17, 31, 32, 47, 1039}) {
                for (std::size_t offset = 0; offset < 16; offset += 3) {
                    const Placement place{offset, offset % 2};
                    check_trial("streamed", {.shape = {18, length}, .type = type, .output = place},
                                setup);
                    check_trial(
                        "streamed in place",
                        {.shape = {18, length}, .type = type, .in_place = true, .input = place},
                        setup);
                }
            }
        }
        check_trial("stretches", {.shape = {3000, 33}, .output = {5}}, setup);
        check_trial("columns", {.shape = {600, 48}, .axis = 0}, setup);
        check_trial("split", {.shape = {300004}}, setup);
    }
}

TEST_CASE("transposed, repeated and spaced views") {
    const auto run = [](Trial& trial) {
        // Element (i, j, k) of the input is element (k, j) of what is stored.
        const HostArray stored = random_array(trial.random(), Type::f32, {100, 9});
        HostArray logits(Type::f32, {2, 9, 100});
        for (std::size_t index = 0; index < logits.size(); ++index)
            logits.set_real(index, stored.real(index % 100 * 9 + index / 100 % 9));
        const View in = restride(trial.input(stored), logits.shape, {0, 4, 36});
        const View pairs = trial.output(Type::f32, {2, 9, 100, 2});
        const View out = restride(pairs, logits.shape, {7200, 800, 8});
        softmax(trial.context(), in, out);
        trial.expect(out, [&] { return softmax_reference(logits); });
    };
    check_everywhere({"strides", run});
}

TEST_CASE("groups that spill into a second dimension, and small groups") {
    for (const Setup& cayman : setups_like("cayman")) {
        const Setup setup{cayman.label, altered_context(cayman.context, [](Target& target) {
                              target.profile.max_groups = 4;
                              target.profile.max_group_size = target.profile.lanes = 32;
                          })};
        check_trial("held", {.shape = {19, 200}}, setup);
        check_trial("split", {.shape = {17001}}, setup);
    }
}

TEST_CASE("every choice of every knob" * doctest::skip(!run_all())) {
    for (const Setup& setup : setups()) {
        if (!setup.label.ends_with("own") && !setup.label.ends_with("nvidia")) continue;
        for (const Knob& knob : knobs_for(Engine::of(setup.context).target()->profile)) {
            if (!knob.name.starts_with("softmax.")) continue;
            for (const std::size_t choice : knob.choices) {
                const Setup changed = tuned(setup, knob.name, choice);
                for (const Shape& shape : {Shape{99, 128}, Shape{70, 4096}, Shape{2, 50257}})
                    check_trial("tuned", {.shape = shape}, changed);
            }
        }
    }
}

}  // namespace clprim::test
