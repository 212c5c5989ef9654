#include <algorithm>
#include <cmath>

#include "api/operands.hpp"
#include "check/scan/cases.hpp"

namespace clprim {
namespace {

/// `progress` goes from 0 to 1 over the array, in the direction of the scan.
void draw_scan_term(Random& random, HostArray& array, std::size_t index, ScanOperator op,
                    double progress, std::size_t length) {
    const std::size_t bits = 8 * array.element_size;
    const std::uint64_t rare_bit =
        random.below(length / 8 + 1) == 0 ? std::uint64_t{1} << random.below(bits) : 0;
    const bool real = is_float(array.type);
    if (op == ScanOperator::min || op == ScanOperator::max) {
        const double rising = 0.9 * progress + 0.1 * random.uniform();
        const double share = op == ScanOperator::max ? rising : 1 - rising;
        const double range = real ? 1000 : std::ldexp(1, static_cast<int>(bits));
        array.set_real(index, (is_unsigned(array.type) ? share : share - 0.5) * range);
    } else if (op == ScanOperator::product && real) {
        array.set_real(index, (random.below(2) == 0 ? 1 : -1) * (1 + random.normal() / 256));
    } else if (op == ScanOperator::product) {
        array.set_integer(index, array.integer(index) | 1);
    } else if (op == ScanOperator::bit_and || op == ScanOperator::bit_or) {
        array.set_integer(index, op == ScanOperator::bit_or ? rare_bit : ~rare_bit);
    }
}

HostArray scan_terms(Random& random, Type type, const Shape& shape, const ScanKind& kind,
                     const ScanVariant& variant, std::size_t length) {
    HostArray array = random_array(random, type, shape);
    for (std::size_t index = 0; index < array.size(); ++index) {
        const double share = static_cast<double>(index) / static_cast<double>(array.size());
        draw_scan_term(random, array, index, kind.op, variant.reverse ? 1 - share : share, length);
        if (variant.whole) array.set_real(index, static_cast<double>(random.below(17)) - 8);
    }
    return array;
}

/// Each flag, and each change of key, is one bit anywhere in the element.
HostArray scan_marks(Random& random, Type type, const ScanInput& input, bool keys,
                     std::size_t mean_segment) {
    const Shape& shape = input.in.shape;
    std::size_t step = 1;
    for (std::size_t axis = input.axis + 1; axis < shape.rank(); ++axis) step *= shape[axis];
    HostArray marks(type, shape);
    for (std::size_t index = 0; index < marks.size(); ++index) {
        if (keys && index >= step)
            std::copy_n(marks.at(index - step), marks.element_size, marks.at(index));
        if (random.below(mean_segment) != 0) continue;
        const std::size_t bit = random.below(8 * marks.element_size);
        marks.at(index)[bit / 8] ^= std::byte{1} << bit % 8;
    }
    return marks;
}

View unwritten_like(Trial& trial, Type type, const Shape& shape, std::size_t record_size,
                    const Placement& placement) {
    if (type != Type::record) return trial.output(type, shape, placement);
    return trial.in_place(HostArray(type, shape, record_size), placement);
}

/// The values of `bounded`, which no order of additions could have rounded, in the result's type.
Expectation made_exact(const Expectation& bounded, Type type) {
    HostArray values(type, bounded.values.shape);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values.set_real(index, bounded.values.real(index));
    }
    return {values};
}

}  // namespace

ScanInput make_scan_input(Random& random, const ScanKind& kind, const ScanVariant& variant) {
    const std::size_t axis = resolve_axis(variant.axis, variant.shape);
    const auto terms = [&](Type type, const Shape& shape) {
        return scan_terms(random, type, shape, kind, variant, variant.shape[axis]);
    };
    ScanInput input{
        terms(kind.in, variant.shape), kind.out, kind.op, axis, variant.exclusive, variant.reverse};
    if (variant.initial) input.initial = terms(input.running_type(), {1});
    if (variant.carry) input.carry = terms(input.running_type(), input.row_shape());
    if (kind.flags)
        input.flags = scan_marks(random, *kind.flags, input, false, variant.mean_segment);
    if (kind.keys) input.keys = scan_marks(random, *kind.keys, input, true, variant.mean_segment);
    return input;
}

ScanResults run_scan(Trial& trial, const ScanInput& input, const ScanVariant& variant,
                     const std::optional<ScanCode>& code) {
    const std::size_t size = input.in.element_size;
    const bool in_place = variant.in_place && input.in.type == input.out;
    const View in =
        in_place ? trial.in_place(input.in, variant.to) : trial.input(input.in, variant.from);
    const View out = in_place ? in : unwritten_like(trial, input.out, in.shape(), size, variant.to);
    ScanOptions options{input.op, input.exclusive, input.reverse, variant.axis};
    options.code = code;
    if (const auto& initial = input.initial) {
        options.initial = Scalar(initial->type, initial->at(0), initial->element_size);
    }
    if (input.flags) options.flags = trial.input(*input.flags, variant.from);
    if (input.keys) options.keys = trial.input(*input.keys, variant.from);
    if (input.carry && variant.total && variant.in_place) {
        options.total = options.carry = trial.in_place(*input.carry, variant.to);
    } else if (input.carry) {
        options.carry = trial.input(*input.carry, variant.from);
    }
    if (variant.total && !options.total) {
        options.total =
            unwritten_like(trial, input.running_type(), input.row_shape(), size, variant.to);
    }
    scan(trial.context(), in, out, options, trial.call());
    return {out, options.total};
}

void check_scan(Trial& trial, const ScanKind& kind, const ScanVariant& variant) {
    const ScanInput input = make_scan_input(trial.random(), kind, variant);
    const ScanResults results = run_scan(trial, input, variant);
    std::optional<ScanExpectation> expected;
    trial.expect(results.out, [&] {
        expected = reference_scan(input);
        return variant.whole ? made_exact(expected->out, input.out) : expected->out;
    });
    if (!results.total) return;
    trial.expect(*results.total, [&] {
        return variant.whole ? made_exact(expected->total, input.running_type()) : expected->total;
    });
}

}  // namespace clprim
