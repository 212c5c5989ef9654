#pragma once

#include <array>
#include <vector>

#include "plan/softmax/softmax.hpp"

namespace clprim::softmax_detail {

/// The kernels' `Place`: elements into `first`, `second` and `out`, and the causal slack. It wraps.
using Place = std::array<std::size_t, 4>;

struct Dimension {
    std::size_t count = 1;
    Place stride{};
};

/// A problem's rows, with as few axes as will describe them.
struct Rows {
    Dimension along;
    /// The axes that one launch covers. The inner one has the smallest stride in the output.
    Dimension inner;
    Dimension middle;
    Dimension outer;
    /// One for each position on any further axes.
    std::vector<Place> origins;

    [[nodiscard]] std::size_t count() const { return inner.count * middle.count * outer.count; }
};

Rows rows_of(const SoftmaxProblem& problem);

/// Whether the elements of `first` and of `out` are neighbours on this axis.
bool is_contiguous(const Dimension& dimension);

/// Whether every row of `first` and `out` is made of aligned runs of four.
bool lies_in_fours(const Rows& rows);

Scalar place_argument(const Place& place, const Profile& profile);

}  // namespace clprim::softmax_detail
