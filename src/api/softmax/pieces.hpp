#pragma once

#include <optional>

#include "api/dispatch.hpp"
#include "plan/softmax/softmax.hpp"

namespace clprim {

/// A checked call of softmax, forward or backward, or a piece of one.
struct SoftmaxWork {
    View first;
    /// Of the same rank as the others, with an extent of 1 where it is broadcast.
    std::optional<View> second;
    View out;
    /// All but its layouts.
    SoftmaxProblem problem;
};

/// Runs the work, in pieces where a host view is too large for the device.
void run_softmax(Dispatch& dispatch, const SoftmaxWork& work);

}  // namespace clprim
