#pragma once

#include <clprim/export.h>
#include <clprim/call.hpp>
#include <clprim/context.hpp>
#include <clprim/view.hpp>

namespace clprim {

/// None yet. Later releases may add some.
struct TransposeOptions {};

/// Swaps rows and columns: H x W, H x W x C or N x H x W x C becomes W x H, W x H x C or
/// N x W x H x C. Any type and any C will do. On the device each row must be dense. `out` may be
/// `in` itself where H equals W.
CLPRIM_API Usage transpose(const Context& context, const View& in, const View& out,
                           const TransposeOptions& options = {}, const Call& call = {});

/// The shape of the result.
CLPRIM_API Shape transposed_shape(const Shape& in);

}  // namespace clprim
