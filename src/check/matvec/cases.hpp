#pragma once

#include <optional>
#include <vector>

#include "check/catalogue.hpp"
#include "check/matvec/reference.hpp"

namespace clprim {

/// One product, on random data unless given.
struct MatvecTrial {
    Format format = Format::q4_k;
    std::size_t rows = 1;
    std::size_t columns = 256;
    /// Unset, x and y have one axis.
    std::optional<std::size_t> vectors = {};
    Precision precision = Precision::high;
    bool bias = false;
    bool accumulate = false;
    Placement placement = {};
};

void try_matvec(Trial& trial, const MatvecTrial& product);
/// With these weights and this x in place of random ones.
void try_matvec(Trial& trial, const MatvecTrial& product, const Tensor& tensor, const HostArray& x);

/// Fetches `indices`, or else every row.
void try_dequantize(Trial& trial, const Tensor& tensor,
                    const std::optional<HostArray>& indices = {}, const Placement& placement = {});

void add_matvec_cases(std::vector<Case>& cases);

}  // namespace clprim
