#pragma once

#include <optional>
#include <vector>

#include "check/catalogue.hpp"

namespace clprim {

/// One call of softmax, or of its backward pass, on seeded input.
struct SoftmaxTrial {
    struct Mask {
        Type type;
        Shape shape;
    };

    Shape shape;
    Type type = Type::f32;
    int axis = -1;
    bool log = false;
    double scale = 1;
    std::optional<Mask> mask = {};
    bool causal = false;
    /// It takes no mask; with `extremes` some elements of its input are hidden ones.
    bool backward = false;
    /// Rows take turns to hold infinities, a NaN, large values and a peak at the very end.
    bool extremes = false;
    bool in_place = false;
    Placement input = {};
    /// Of the mask or the gradient.
    Placement second = {};
    Placement output = {};

    void operator()(Trial& trial) const;
};

std::vector<Case> softmax_cases();

}  // namespace clprim
