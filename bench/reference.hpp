#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/job.hpp"
#include "check/matvec/reference.hpp"

namespace clprim::bench {

void fill_bits(std::span<std::byte> bytes, Random& random);

/// A task's random input, and the check of a result. The catalogue's references would take many
/// times the memory and the time at these sizes.
class Reference {
public:
    /// Fills the host's input and flags.
    Reference(const Task& task, const DataCopy& arrays);

    [[nodiscard]] const HostWeights& weights() const { return weights_; }

    /// Where `result` is wrong; empty if nowhere. A peer is not held to our own error bounds.
    [[nodiscard]] std::string find_fault(const std::byte* result, bool is_peer) const;

private:
    void expect_product(const float* vectors, Random& random);
    [[nodiscard]] std::string product_fault(const float* result, double bound) const;

    Task task_;
    HostArray expected_;
    HostWeights weights_;
    /// A batch is checked as in Freivalds' method: the vectors are added up with these signs, and
    /// the results, added up in the same way, must be the weights times that sum.
    std::vector<double> signs_;
};

}  // namespace clprim::bench
