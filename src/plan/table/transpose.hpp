#pragma once

#include "plan/table/images.hpp"

namespace clprim::imaging {

enum class Exchange {
    none,
    /// Each of two arrays receives the other's transpose.
    between_two,
    /// The two are one square array.
    in_place,
};

/// Operands: the input and the output.
struct TransposeProblem {
    /// Of the input. A cell is a pixel with all its channels.
    Extent extent;
    std::size_t cell_bytes;
    Spacing in;
    Spacing out;
    Exchange exchange = Exchange::none;

    auto operator<=>(const TransposeProblem&) const = default;
};

Plan make_plan(const TransposeProblem& problem, const Target& target);

void add_transpose(Plan& plan, const TransposeProblem& problem, const Argument& in,
                   const Argument& out, const Target& target);

}  // namespace clprim::imaging
