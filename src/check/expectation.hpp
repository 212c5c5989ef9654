#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/host_array.hpp"

namespace clprim {

/// What a host reference says that a result must be. With no bound the values have the result's
/// type and must be equal bit for bit, any NaN standing for any other. With one they are f64, and
/// NaNs and infinities must be in the same places.
struct Expectation {
    HostArray values;
    /// The largest absolute error of each element.
    std::vector<double> tolerances = {};
    /// Or the largest relative L2 error of each row.
    double relative_l2 = 0;

    [[nodiscard]] bool is_exact() const { return tolerances.empty() && relative_l2 == 0; }
    /// The largest absolute error that the bound leaves each element; all 0 when exact.
    [[nodiscard]] std::vector<double> element_tolerances() const;
};

/// Where `result` first departs from what is expected, with both values.
std::optional<std::string> find_mismatch(const HostArray& result, const Expectation& expected);

/// The same bits, or both NaN. The arrays have one type.
bool same_element(const HostArray& left, std::size_t left_index, const HostArray& right,
                  std::size_t right_index);

/// Whether two floats are within `tolerance`, or are the same infinity, or are both NaN.
bool within(double left, double right, double tolerance);

/// Exact for integers, and enough digits to tell floats apart.
std::string element_text(const HostArray& array, std::size_t index);

}  // namespace clprim
