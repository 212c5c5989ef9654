#pragma once

#include <clprim/table.hpp>

#include "plan/table/images.hpp"

namespace clprim::imaging {

/// A window sliding along one axis of an image.
struct Window {
    std::size_t length;
    /// Pixels that it reaches on each side: at most `length - 1`.
    std::size_t before;
    std::size_t after;

    /// What matters of a window of `wanted` pixels on an axis that is not empty.
    static Window clipped(std::size_t wanted, std::size_t length);

    [[nodiscard]] std::size_t size() const { return before + 1 + after; }
    /// The most pixels that are under it at once.
    [[nodiscard]] std::size_t covered() const { return std::min(size(), length); }
    auto operator<=>(const Window&) const = default;
};

struct Windows {
    Window down;
    Window across;

    /// The pixels that the windows of `outputs` cover.
    [[nodiscard]] Piece inputs_of(const Piece& outputs) const;
    /// Pieces of `whole` that need about `wanted` pixels of memory each. They stay as large as the
    /// window, which keeps the cost of a pixel constant, unless that needs more than `limit`. A
    /// piece needs the columns of its inputs, and with `input_rows` their rows too.
    [[nodiscard]] Extent piece_size(const Extent& whole, std::size_t wanted, std::size_t limit,
                                    bool input_rows) const;
    auto operator<=>(const Windows&) const = default;
};

/// Operands: the pixels of `windows.inputs_of(outputs)`, and the results.
struct BoxProblem {
    Type pixel_type;
    Type result_type;
    BoxStatistic statistic;
    std::size_t channels;
    Windows windows;
    Piece outputs;
    Spacing pixels;
    Spacing results;

    auto operator<=>(const BoxProblem&) const = default;
};

Plan make_plan(const BoxProblem& problem, const Target& target);

/// The first of the 32-bit integer, the 64-bit integer and f64 that holds any sum of `count`
/// pixels, or of their squares. Floats keep their type.
Type type_for_sums(Type pixel, std::size_t count, bool squared = false);

}  // namespace clprim::imaging
