#pragma once

#include <clprim/matvec.hpp>

#include <initializer_list>
#include <vector>

#include "plan/matvec/layout.hpp"
#include "runtime/executor.hpp"

namespace clprim {

/// What Weights point to.
class WeightStore {
public:
    WeightStore(Context context, const Tensor& tensor, const WeightsOptions& options);

    static const WeightStore& of(const Weights& weights);

    [[nodiscard]] const matvec_detail::WeightLayout& layout() const { return layout_; }

    /// Refuses a context whose kernels cannot reach these buffers.
    void require_usable(const Context& context) const;
    /// `others`, then the buffer of each part.
    [[nodiscard]] std::vector<cl_mem> operands(std::initializer_list<cl_mem> others) const;

private:
    Context context_;
    matvec_detail::WeightLayout layout_;
    std::vector<Buffer> parts_;
};

}  // namespace clprim
