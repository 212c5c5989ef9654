#include <array>
#include <cstring>

#include "base/text.hpp"
#include "check/scan/cases.hpp"

namespace clprim {
namespace {

/// An operator of the caller's, in OpenCL C and in C++.
template <typename Value>
struct OwnOperator {
    Type type;
    ScanCode code;
    Value identity;
    Value (*combine)(Value, Value);
    Value (*draw)(Random&);
};

template <typename Value>
HostArray draw_own(Random& random, const OwnOperator<Value>& op, const Shape& shape) {
    HostArray array(op.type, shape, sizeof(Value));
    for (std::size_t index = 0; index < array.size(); ++index) {
        const Value value = op.draw(random);
        std::memcpy(array.at(index), &value, sizeof value);
    }
    return array;
}

template <typename Value>
struct OwnScanner {
    const ScanInput& input;
    const OwnOperator<Value>& op;
    HostArray out{op.type, input.in.shape, sizeof(Value)};
    HostArray total{op.type, input.row_shape(), sizeof(Value)};
    std::optional<Value> value = {};

    static Value read(const HostArray& array, std::size_t index) {
        Value element;
        std::memcpy(&element, array.at(index), sizeof element);
        return element;
    }
    void put(HostArray& array, std::size_t index) const {
        const Value element = value.value_or(op.identity);
        std::memcpy(array.at(index), &element, sizeof element);
    }

    void start_row(std::size_t row) {
        restart();
        if (input.carry) value = read(*input.carry, row);
    }
    void restart() {
        value = input.initial ? std::optional(read(*input.initial, 0)) : std::nullopt;
    }
    void take(std::size_t index) {
        value = value ? op.combine(*value, read(input.in, index)) : read(input.in, index);
    }
    void write(std::size_t index) { put(out, index); }
    void end_row(std::size_t row) { put(total, row); }
};

template <typename Value>
void check_own(Trial& trial, const OwnOperator<Value>& op, std::optional<Type> flags,
               const ScanVariant& variant) {
    ScanInput input = make_scan_input(trial.random(), {.in = Type::u8, .flags = flags}, variant);
    input.out = op.type;
    for (HostArray* array : {&input.in, input.initial ? &*input.initial : nullptr,
                             input.carry ? &*input.carry : nullptr}) {
        if (array != nullptr) *array = draw_own(trial.random(), op, array->shape);
    }
    const ScanResults results = run_scan(trial, input, variant, op.code);
    OwnScanner<Value> scanner{input, op};
    walk_scan(input, scanner);
    trial.expect(results.out, [&] { return Expectation{scanner.out}; });
    if (results.total) trial.expect(*results.total, [&] { return Expectation{scanner.total}; });
}

std::uint32_t draw_word(Random& random) { return static_cast<std::uint32_t>(random.bits()); }

/// Maps x -> factor * x + term, whose composition shows any swap of operands.
OwnOperator<std::array<std::uint32_t, 2>> affine_operator() {
    using Map = std::array<std::uint32_t, 2>;
    return {Type::record,
            {.combine = "(uint2)(a.x * b.x, a.y * b.x + b.y)",
             .identity = "(uint2)(1, 0)",
             .record = "uint2"},
            {1, 0},
            [](Map a, Map b) {
                return Map{a[0] * b[0], a[1] * b[0] + b[1]};
            },
            [](Random& random) {
                return Map{draw_word(random) | 1, draw_word(random)};
            }};
}

/// Upper triangular 3 x 3 matrices with a unit diagonal, in a struct whose size is no power of two.
OwnOperator<std::array<std::uint32_t, 3>> triangle_operator() {
    using Triangle = std::array<std::uint32_t, 3>;
    return {Type::record,
            {.combine = "times(a, b)",
             .identity = "{0, 0, 0}",
             .declarations = "typedef struct { uint top, side, corner; } Triangle;\n"
                             "INLINE Triangle times(Triangle a, Triangle b) {\n"
                             "    const Triangle c = {a.top + b.top, a.side + b.side,\n"
                             "                        a.corner + b.corner + a.top * b.side};\n"
                             "    return c;\n"
                             "}",
             .record = "Triangle"},
            {0, 0, 0},
            [](Triangle a, Triangle b) {
                return Triangle{a[0] + b[0], a[1] + b[1], a[2] + b[2] + a[0] * b[1]};
            },
            [](Random& random) {
                return Triangle{draw_word(random), draw_word(random), draw_word(random)};
            }};
}

OwnOperator<std::int16_t> fill_operator() {
    return {Type::i16,
            {.combine = "b != 0 ? b : a", .identity = "0"},
            0,
            [](std::int16_t a, std::int16_t b) { return b != 0 ? b : a; },
            [](Random& random) {
                return static_cast<std::int16_t>(random.below(50) == 0 ? random.bits() : 0);
            }};
}

/// A running dot product of two arrays, through every argument that `load` and `store` see.
void check_load_and_store(Trial& trial, const ScanVariant& variant) {
    ScanInput input = make_scan_input(trial.random(), {Type::u16, Type::u32}, variant);
    const HostArray elements = input.in;
    const HostArray weights = random_array(trial.random(), Type::u8, variant.shape);
    constexpr std::uint32_t bias = 12345;
    const ScanCode code{
        .load = "(uint)x * weights[i] + bias",
        .store = "value ^ ((uint)i + x)",
        .arguments = {{"bias", Scalar(bias)},
                      {"weights", trial.input(weights, {3, 0, variant.from.on_host})}}};
    const View out = run_scan(trial, input, variant, code).out;
    trial.expect(out, [&] {
        input.in = HostArray(Type::u32, variant.shape);
        for (std::size_t index = 0; index < elements.size(); ++index) {
            input.in.set_integer(index, elements.integer(index) * weights.integer(index) + bias);
        }
        Expectation expected = reference_scan(input).out;
        for (std::size_t index = 0; index < elements.size(); ++index) {
            expected.values.set_integer(
                index, expected.values.integer(index) ^ (index + elements.integer(index)));
        }
        return expected;
    });
}

void check_compaction(Trial& trial, std::size_t length, const Placement& placement) {
    const HostArray values = random_array(trial.random(), Type::f32, {length});
    std::vector<double> positive;
    for (std::size_t index = 0; index < length; ++index) {
        if (values.real(index) > 0) positive.push_back(values.real(index));
    }
    const View kept = trial.output(Type::f32, {positive.size()}, placement);
    const View count = trial.output(Type::u32, {1}, placement);
    const ScanCode code{
        .load = "x > 0", .emit = "if (x > 0) out[value] = x", .running_type = Type::u32};
    scan(trial.context(), trial.input(values, placement), kept,
         {.exclusive = true, .total = count, .code = code}, trial.call());
    trial.expect(kept, [&] { return Expectation{array_of(Type::f32, positive)}; });
    trial.expect(count, [&] {
        return Expectation{array_of(Type::u32, {static_cast<double>(positive.size())})};
    });
}

}  // namespace

void add_scan_code_cases(std::vector<Case>& cases) {
    const auto add = [&](std::string_view family, std::string_view name,
                         std::function<void(Trial&)> run) {
        cases.push_back({concat("scan/", family, "/", name), std::move(run), family == "affine"});
    };
    constexpr Placement host{.on_host = true};
    const std::vector<std::pair<std::string_view, ScanVariant>> rows{
        {"0", {.shape = {0}, .total = true}},
        {"1001-exclusive",
         {.shape = {1001}, .exclusive = true, .total = true, .from = host, .to = host}},
        {"2x9001-reverse",
         {.shape = {2, 9001}, .reverse = true, .initial = true, .from = {1, 3}, .to = {2, 1}}},
        {"600001-in-place",
         {.shape = {600001},
          .carry = true,
          .total = true,
          .in_place = true,
          .mean_segment = 50000}},
    };
    for (const auto& [name, row] : rows) {
        add("affine", name,
            [row = row](Trial& trial) { check_own(trial, affine_operator(), {}, row); });
        add("struct-flags", name,
            [row = row](Trial& trial) { check_own(trial, triangle_operator(), Type::u8, row); });
        add("last-non-zero", name,
            [row = row](Trial& trial) { check_own(trial, fill_operator(), {}, row); });
        add("load-and-store", name,
            [row = row](Trial& trial) { check_load_and_store(trial, row); });
        add("compaction", concat(row.shape.elements()),
            [row = row](Trial& trial) { check_compaction(trial, row.shape.elements(), row.to); });
        cases.back().scatters_by_result = true;
    }
    const ScanVariant columns{
        .shape = {2, 700, 11}, .axis = 1, .exclusive = true, .reverse = true, .to = {1, 2}};
    add("affine-columns", "2x700x11",
        [=](Trial& trial) { check_own(trial, affine_operator(), {}, columns); });
    add("load-and-store-columns", "2x700x11",
        [=](Trial& trial) { check_load_and_store(trial, columns); });
}

}  // namespace clprim
