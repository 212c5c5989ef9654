#pragma once

#include <clprim/scalar.hpp>

#include <cstdint>
#include <optional>
#include <vector>

#include "base/layout.hpp"
#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clprim {

/// Softmax, forward or backward, of arrays with one shape. Its operands are `first`, `second`,
/// `out` and, for a part of a row, the row's summaries.
struct SoftmaxProblem {
    /// A row that is too long for the device is summarised part by part, and then finished so.
    enum class Stage { whole, summarise, finish };

    /// The logits, or the forward result.
    Layout first;
    /// The mask, with strides of 0 where it is broadcast; or the gradient.
    std::optional<Layout> second;
    Layout out;
    std::size_t axis = 0;
    bool backward = false;
    bool log = false;
    /// Of the type that the arithmetic is done in.
    Scalar scale = 1.0F;
    /// With a causal mask: the last key that the first query sees.
    std::optional<std::int64_t> last_key;

    Stage stage = Stage::whole;
    /// The length of the whole row, and where this part starts in it: a multiple of the segment.
    std::size_t row_length = 0;
    std::size_t part_start = 0;

    auto operator<=>(const SoftmaxProblem&) const = default;
};

Plan make_plan(const SoftmaxProblem& problem, const Target& target);

/// How a single long row is cut. It does not depend on the size of a work-group.
struct SoftmaxSegments {
    std::size_t length;
    std::size_t summary_bytes;
};

SoftmaxSegments softmax_segments(const SoftmaxProblem& part, const Target& target);

std::vector<Knob> softmax_knobs(const Profile& profile);

}  // namespace clprim
