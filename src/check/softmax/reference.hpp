#pragma once

#include <clprim/softmax.hpp>

#include "check/expectation.hpp"

namespace clprim {

/// Softmax in double, with the error bound of docs/softmax.md. `mask` stands for that of `options`.
Expectation softmax_reference(const HostArray& logits, const SoftmaxOptions& options = {},
                              const HostArray* mask = nullptr);

Expectation softmax_backward_reference(const HostArray& result, const HostArray& gradient,
                                       const SoftmaxBackwardOptions& options = {});

}  // namespace clprim
