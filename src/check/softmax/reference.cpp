#include "check/softmax/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "api/operands.hpp"

namespace clprim {
namespace softmax_check {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Calls `visit` with the indices of each row's elements.
template <typename Visit>
void for_each_row(const Shape& shape, int axis, Visit visit) {
    const std::size_t along = resolve_axis(axis, shape);
    if (shape.elements() == 0) return;
    std::size_t step = 1;
    for (std::size_t later = along + 1; later < shape.rank(); ++later) step *= shape[later];
    std::vector<std::size_t> indices(shape[along]);
    for (std::size_t row = 0; row < shape.elements() / indices.size(); ++row) {
        for (std::size_t position = 0; position < indices.size(); ++position)
            indices[position] = (row / step * indices.size() + position) * step + row % step;
        visit(indices);
    }
}

std::size_t broadcast_index(std::size_t index, const Shape& shape, const Shape& smaller) {
    std::size_t found = 0;
    std::size_t stride = 1;
    for (std::size_t back = 1; back <= smaller.rank(); ++back) {
        const std::size_t extent = shape[shape.rank() - back];
        if (smaller[smaller.rank() - back] > 1) found += index % extent * stride;
        stride *= smaller[smaller.rank() - back];
        index /= extent;
    }
    return found;
}

bool is_future(std::size_t index, const Shape& shape) {
    const std::size_t keys = shape[shape.rank() - 1];
    const std::size_t queries = shape[shape.rank() - 2];
    return index % keys + queries > index / keys % queries + keys;
}

struct Logit {
    double value;
    /// The size of the terms that were rounded in making it.
    double rounded = 0;
};

Logit logit_at(const HostArray& logits, const SoftmaxOptions& options, const HostArray* mask,
               std::size_t index) {
    if (options.causal && is_future(index, logits.shape)) return {-infinity};
    const double scaled = options.scale * logits.real(index);
    Logit logit{scaled, options.scale == 1 ? 0 : std::fabs(scaled)};
    if (mask != nullptr) {
        const double masking = mask->real(broadcast_index(index, logits.shape, mask->shape));
        if (mask->type != Type::u8) {
            logit = {scaled + masking, std::fabs(scaled) + std::fabs(masking)};
        } else if (masking == 0) {
            return {-infinity};
        }
    }
    return std::isfinite(logit.value) ? logit : Logit{logit.value};
}

double working_roundoff(Type type) { return type == Type::f64 ? 0x1p-53 : 0x1p-24; }

/// In units of roundoff, what the sums and exponentials of a row may lose.
double row_roundings(std::size_t length) { return 64 + std::sqrt(static_cast<double>(length)); }

/// Adds what storing the value costs: its rounding, and underflow.
void expect(Expectation& expected, Type type, std::size_t index, double value, double error) {
    const double rounding = type == Type::f16    ? 0x1p-11
                            : type == Type::bf16 ? 0x1p-8
                                                 : working_roundoff(type);
    const double underflow = type == Type::f16 ? 0x1p-25 : type == Type::f64 ? 0x1p-1021 : 0x1p-125;
    expected.values.set_real(index, value);
    expected.tolerances[index] =
        std::isfinite(value) ? error + (std::fabs(value) + error) * rounding + underflow : 0;
}

Expectation blank(const HostArray& like) {
    return {HostArray(Type::f64, like.shape), std::vector<double>(like.size())};
}

void expect_row(Expectation& expected, const std::vector<Logit>& row,
                const std::vector<std::size_t>& indices, Type type, bool log) {
    double top = -infinity;
    bool has_nan = false;
    for (const Logit& logit : row) {
        top = std::fmax(top, logit.value);
        has_nan = has_nan || std::isnan(logit.value);
    }
    if (has_nan || top == -infinity) {
        const double everywhere = has_nan ? std::nan("") : log ? -infinity : 0;
        for (const std::size_t index : indices) expected.values.set_real(index, everywhere);
        return;
    }
    const auto gap = [&](const Logit& logit) { return logit.value == top ? 0 : logit.value - top; };
    long double sum = 0;
    double rounded = 0;
    for (const Logit& logit : row) {
        const double weight = std::exp(gap(logit));
        sum += weight;
        rounded += weight * logit.rounded;
    }
    const auto total = static_cast<double>(sum);
    for (std::size_t position = 0; position < row.size(); ++position) {
        const double below = gap(row[position]);
        const double error =
            working_roundoff(type) *
            (row_roundings(row.size()) + 4 * (row[position].rounded + rounded / total - below));
        const double value = log ? below - std::log(total) : std::exp(below) / total;
        if (below == -infinity) {
            expected.values.set_real(indices[position], value);
        } else {
            expect(expected, type, indices[position], value,
                   log ? error : value * std::expm1(std::min(error, 1.0)));
        }
    }
}

}  // namespace
}  // namespace softmax_check

Expectation softmax_reference(const HostArray& logits, const SoftmaxOptions& options,
                              const HostArray* mask) {
    using namespace softmax_check;
    Expectation expected = blank(logits);
    std::vector<Logit> row;
    for_each_row(logits.shape, options.axis, [&](const std::vector<std::size_t>& indices) {
        row.clear();
        for (const std::size_t index : indices)
            row.push_back(logit_at(logits, options, mask, index));
        expect_row(expected, row, indices, logits.type, options.log);
    });
    return expected;
}

Expectation softmax_backward_reference(const HostArray& result, const HostArray& gradient,
                                       const SoftmaxBackwardOptions& options) {
    using namespace softmax_check;
    Expectation expected = blank(result);
    const auto probability = [&](std::size_t index) {
        return options.log ? std::exp(result.real(index)) : result.real(index);
    };
    const auto slope = [&](std::size_t index) {
        return result.real(index) == (options.log ? -infinity : 0) ? 0 : gradient.real(index);
    };
    for_each_row(result.shape, options.axis, [&](const std::vector<std::size_t>& indices) {
        long double sum = 0;
        double size = 0;
        for (const std::size_t index : indices) {
            const double term = slope(index) * (options.log ? 1 : probability(index));
            sum += term;
            size += std::fabs(term);
        }
        const double roundoff = working_roundoff(result.type) * row_roundings(indices.size());
        for (const std::size_t index : indices) {
            const double share = probability(index);
            const double own = slope(index) * (options.log ? 1 : share);
            const double underflow = (result.type == Type::f64 ? 0x1p-1021 : 0x1p-125) *
                                     (1 + std::fabs(slope(index)) + size);
            expect(expected, result.type, index,
                   options.scale * (own - share * static_cast<double>(sum)),
                   std::fabs(options.scale) *
                       (roundoff * (std::fabs(own) + 2 * share * size) + underflow));
        }
    });
    return expected;
}

}  // namespace clprim
