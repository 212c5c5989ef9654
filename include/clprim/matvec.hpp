#pragma once

#include <clprim/export.h>
#include <clprim/call.hpp>
#include <clprim/context.hpp>
#include <clprim/tensor.hpp>
#include <clprim/view.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace clprim {

class WeightStore;

struct WeightsOptions {
    /// One matrix of a stack of experts. Unset, the matrices follow each other as rows.
    std::optional<std::size_t> expert = {};
};

/// A matrix on the device, in a layout that suits it. Copies share the memory, and any number of
/// threads may use them at once, with the context that they were made for.
class CLPRIM_API Weights {
public:
    /// Returns when the tensor's bytes are done with. A tensor of one axis is one row.
    Weights(const Context& context, const Tensor& tensor, const WeightsOptions& options = {});

    [[nodiscard]] Format format() const;
    [[nodiscard]] std::size_t rows() const;
    [[nodiscard]] std::size_t columns() const;
    [[nodiscard]] std::size_t device_bytes() const;

private:
    friend class WeightStore;

    std::shared_ptr<const WeightStore> store_;
};

/// A bound on the relative L2 error of each vector of a product.
enum class Precision {
    exact,  ///< 1e-5: x stays f32.
    high,   ///< 2e-4: x may become 16-bit integers.
    fast,   ///< 4e-2: x may become 8-bit integers, or both sides bf16.
};

struct MatvecOptions {
    Precision precision = Precision::high;
    /// One f32 for each row of the weights, added to every vector of y.
    std::optional<View> bias = {};
    /// Add to y instead of replacing it.
    bool accumulate = false;
};

/// y = W x. Both are f32: x is {columns} and y is {rows}, or, for a batch of N vectors, x is
/// {N, columns} and y is {N, rows}. y may overlap neither x nor the bias.
CLPRIM_API Usage matvec(const Context& context, const Weights& weights, const View& x,
                        const View& y, const MatvecOptions& options = {}, const Call& call = {});

struct DequantizeOptions {
    /// The N rows to fetch, as i32, u32, i64 or u64. An index that is out of range is refused in a
    /// host view, and gives a row of NaNs in a device view.
    std::optional<View> rows = {};
};

/// The weights as f32, equal to ggml's decoding bit for bit. `out` is {rows, columns}, or
/// {N, columns} for N indices; one row may also be {columns}.
CLPRIM_API Usage dequantize(const Context& context, const Weights& weights, const View& out,
                            const DequantizeOptions& options = {}, const Call& call = {});

}  // namespace clprim
