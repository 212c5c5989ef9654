// Inputs whose results are known without a reference.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "softmax/calls.hpp"

namespace clprim::test {
namespace {

/// A row that is `usual` but for its last few elements.
struct Row {
    double usual;
    std::vector<double> ending = {};
};

HostArray rows_array(Type type, std::size_t length, const std::vector<Row>& rows) {
    HostArray array(type, {rows.size(), length});
    std::size_t index = 0;
    for (const Row& row : rows) {
        for (std::size_t count = length - row.ending.size(); count > 0; --count)
            array.set_real(index++, row.usual);
        for (const double value : row.ending) array.set_real(index++, value);
    }
    return array;
}

/// Zeros are exact, and the rest is right to the type's last few bits.
Expectation nearly(const HostArray& values, Type type) {
    const double relative = type == Type::f64 ? 1e-14 : type == Type::f32 ? 1e-6 : 0x1p-7;
    Expectation expected{values, std::vector<double>(values.size())};
    for (std::size_t index = 0; index < values.size(); ++index)
        expected.tolerances[index] = std::fabs(values.real(index)) * relative;
    return expected;
}

void check_known(const std::string& name, Type type, std::size_t length,
                 const std::vector<Row>& logits, const std::vector<Row>& results,
                 const SoftmaxOptions& options = {}, const std::vector<Row>& mask = {}) {
    const auto run = [&](Trial& trial) {
        SoftmaxOptions masked = options;
        if (!mask.empty()) masked.mask = trial.input(rows_array(Type::u8, length, mask));
        const View in = trial.input(rows_array(type, length, logits));
        const View out = trial.output(type, in.shape());
        softmax(trial.context(), in, out, masked);
        trial.expect(out, [&] { return nearly(rows_array(Type::f64, length, results), type); });
    };
    check_everywhere({concat(name, ", ", length, " of ", type), run, false, type == Type::f64});
}

std::vector<Type> types_to_try() {
    if (!run_all()) return {Type::f32};
    return {Type::f32, Type::f16, Type::bf16, Type::f64};
}

}  // namespace

TEST_CASE("rows that other libraries got wrong, at one tile and at many") {
    for (const Type type : types_to_try()) {
        for (const std::size_t length : {3, 513, 1024, 8201, 70000}) {
            if (type != Type::f32 && length != 513 && length != 8201) continue;
            if (core_only() && length != 3 && length != 8201) continue;
            const double even = 1 / static_cast<double>(length);
            check_known("zeros", type, length, {{0}, {0}}, {{even}, {even}});
            check_known("-inf, then 0", type, length, {{-infinite, {0}}}, {{0, {1}}});
            check_known("-inf alone", type, length, {{-infinite}, {-infinite, {not_a_number}}},
                        {{0}, {not_a_number}});
            check_known("a late peak", type, length, {{0, {800}}}, {{0, {1}}});
            check_known("a NaN", type, length, {{1, {not_a_number, 1, 1}}}, {{not_a_number}});
            check_known("+inf", type, length, {{5, {infinite, 7, infinite}}}, {{0, {0.5, 0, 0.5}}});
        }
    }
}

TEST_CASE("a mask hides a NaN, and may hide a whole row") {
    for (const std::size_t length : {3, 70, 9001}) {
        if (length != 70 && !run_all()) continue;
        const double even = 1 / static_cast<double>(length - 1);
        // The first query cannot see the last key. The second sees nothing through its mask.
        const std::vector<Row> logits{{0, {not_a_number}}, {not_a_number}};
        check_known("causal", Type::f32, length, logits, {{even, {0}}, {0}}, {.causal = true},
                    {{1}, {0}});
        check_known("boolean", Type::f32, length, {{0, {not_a_number}}}, {{even, {0}}},
                    {.causal = true}, {{255, {0}}});
    }
}

TEST_CASE("log-softmax keeps what softmax loses, and an empty row is -inf") {
    check_known("log", Type::f32, 200, {{0, {800}}, {-infinite}, {1, {infinite}}},
                {{-800, {0}}, {-infinite}, {-infinite, {0}}}, {.log = true});
}

TEST_CASE("the largest floats are no trouble, scaled or not") {
    constexpr double largest = std::numeric_limits<float>::max();
    for (const double scale : {1.0, 0.3}) {
        check_known("huge", Type::f32, 129, {{-largest, {largest}}, {1.234567e30}, {-largest}},
                    {{0, {1}}, {1.0 / 129}, {1.0 / 129}}, {.scale = scale});
    }
}

TEST_CASE("3 x 50257 logits are right to 1e-5") {
    Random random(50257);
    const HostArray logits = random_array(random, Type::f32, {3, 50257}, 5);
    const HostArray exact = softmax_reference(logits).values;
    for (const Setup& setup : setups()) {
        if (too_slow(setup)) continue;
        const HostArray result = softmax_of(setup.context, logits);
        std::size_t wrong = 0;
        for (std::size_t index = 0; index < result.size(); ++index)
            wrong += std::fabs(result.real(index) / exact.real(index) - 1) <= 1e-5 ? 0 : 1;
        CHECK_MESSAGE(wrong == 0, setup.label);
    }
}

TEST_CASE("the backward pass agrees with finite differences of the forward one") {
    if (too_slow(setups().front())) return;
    constexpr std::size_t rows = 3;
    constexpr std::size_t length = 70;
    constexpr double nudge = 1.0 / 32;
    Random random(7);
    const HostArray logits = random_array(random, Type::f32, {rows, length}, 2);
    const HostArray gradient = random_array(random, Type::f32, {rows, length});
    HostArray mask(Type::u8, {length});
    for (std::size_t key = 0; key < length; ++key) mask.set_integer(key, random.below(4));

    // Copy 2k of the logits has key k raised in every row, and copy 2k + 1 has it lowered.
    HostArray nudged(Type::f32, {2 * length, rows, length});
    for (std::size_t index = 0; index < nudged.size(); ++index) {
        const std::size_t copy = index / logits.size();
        const double change = index % length != copy / 2 ? 0 : copy % 2 == 0 ? nudge : -nudge;
        nudged.set_real(index, logits.real(index % logits.size()) + change);
    }

    const Context& context = default_context();
    for (const bool log : {false, true}) {
        CAPTURE(log);
        const SoftmaxOptions options{
            .log = log, .scale = 0.75, .mask = mask.view(), .causal = true};
        const HostArray result = softmax_of(context, logits, options);
        const HostArray moved = softmax_of(context, nudged, options);
        HostArray slopes(Type::f32, logits.shape);
        softmax_backward(context, result.view(), gradient.view(), slopes.view(),
                         {.log = log, .scale = options.scale});
        for (std::size_t index = 0; index < slopes.size(); ++index) {
            const std::size_t raised = index % length * 2 * logits.size();
            double change = 0;
            for (std::size_t key = 0, other = index / length * length; key < length;
                 ++key, ++other) {
                const double up = moved.real(raised + other);
                const double down = moved.real(raised + logits.size() + other);
                if (up != down) change += gradient.real(other) * (up - down);
            }
            const double slope = change / (2 * nudge);
            CHECK(std::fabs(slopes.real(index) - slope) <=
                  (log ? 1e-3 : 1e-5) + 1e-3 * std::fabs(slope));
        }
    }
}

}  // namespace clprim::test
