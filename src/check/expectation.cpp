#include "check/expectation.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/digest.hpp"
#include "base/layout.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

std::size_t row_length_of(const HostArray& array) {
    return array.shape.rank() == 0 ? 1 : array.shape[array.shape.rank() - 1];
}

/// The L2 norm of the finite values of `term` over one row.
template <typename Term>
double row_norm(std::size_t first, std::size_t length, Term term) {
    double squares = 0;
    for (std::size_t index = first; index < first + length; ++index) {
        const double value = term(index);
        if (std::isfinite(value)) squares += value * value;
    }
    return std::sqrt(squares);
}

std::string mismatch_text(const HostArray& result, const HostArray& expected, std::size_t index) {
    return concat("index ", index, " is ", element_text(result, index), ", not ",
                  element_text(expected, index));
}

std::optional<std::string> find_unequal(const HostArray& result, const HostArray& expected) {
    if (result.type != expected.type)
        return concat("the type is ", result.type, ", not ", expected.type);
    if (result.bytes.empty() || std::memcmp(result.at(0), expected.at(0), result.bytes.size()) == 0)
        return std::nullopt;
    for (std::size_t index = 0; index < result.size(); ++index) {
        if (!same_element(result, index, expected, index))
            return mismatch_text(result, expected, index);
    }
    return std::nullopt;
}

std::optional<std::string> find_inaccurate_row(const HostArray& result,
                                               const Expectation& expected) {
    const HostArray& values = expected.values;
    const std::size_t length = row_length_of(values);
    for (std::size_t first = 0; first < values.size(); first += length) {
        const double size =
            row_norm(first, length, [&](std::size_t index) { return values.real(index); });
        const double error = row_norm(first, length, [&](std::size_t index) {
            return result.real(index) - values.real(index);
        });
        if (error > expected.relative_l2 * size) {
            return concat("row ", first / length, " has a relative L2 error of ", error / size,
                          ", above ", expected.relative_l2);
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<double> Expectation::element_tolerances() const {
    if (!tolerances.empty()) return tolerances;
    std::vector<double> all(values.size());
    const std::size_t length = row_length_of(values);
    for (std::size_t first = 0; relative_l2 > 0 && first < all.size(); first += length) {
        const double size =
            row_norm(first, length, [&](std::size_t index) { return values.real(index); });
        std::fill_n(all.begin() + static_cast<std::ptrdiff_t>(first), length, relative_l2 * size);
    }
    return all;
}

std::optional<std::string> find_mismatch(const HostArray& result, const Expectation& expected) {
    if (result.size() != expected.values.size()) {
        return concat("the shape is ", result.shape, ", not ", expected.values.shape);
    }
    if (result.size() == 0) return std::nullopt;
    if (expected.is_exact()) return find_unequal(result, expected.values);
    const std::vector<double> tolerances = expected.element_tolerances();
    for (std::size_t index = 0; index < tolerances.size(); ++index) {
        if (!within(result.real(index), expected.values.real(index), tolerances[index])) {
            return concat(mismatch_text(result, expected.values, index), " within ",
                          tolerances[index]);
        }
    }
    return expected.relative_l2 > 0 ? find_inaccurate_row(result, expected) : std::nullopt;
}

bool same_element(const HostArray& left, std::size_t left_index, const HostArray& right,
                  std::size_t right_index) {
    if (std::memcmp(left.at(left_index), right.at(right_index), left.element_size) == 0)
        return true;
    return is_float(left.type) && std::isnan(left.real(left_index)) &&
           std::isnan(right.real(right_index));
}

bool within(double left, double right, double tolerance) {
    if (std::isfinite(left) && std::isfinite(right)) return std::fabs(left - right) <= tolerance;
    return left == right || (std::isnan(left) && std::isnan(right));
}

std::string element_text(const HostArray& array, std::size_t index) {
    if (is_float(array.type)) return concat(array.real(index));
    if (is_signed(array.type)) return concat(static_cast<std::int64_t>(array.integer(index)));
    if (is_unsigned(array.type)) return concat(array.integer(index));
    return concat("a record with the digest ", digest({array.at(index), array.element_size}));
}

}  // namespace clprim
