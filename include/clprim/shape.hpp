#pragma once

#include <clprim/export.h>

#include <array>
#include <compare>
#include <cstddef>
#include <initializer_list>
#include <span>

namespace clprim {

/// One number for each axis, outermost first: extents, or strides.
class CLPRIM_API Shape {
public:
    static constexpr std::size_t max_rank = 8;

    /// No axes: the shape of a single value.
    Shape() = default;
    Shape(std::initializer_list<std::size_t> values);
    explicit Shape(std::span<const std::size_t> values);

    [[nodiscard]] std::size_t rank() const { return rank_; }
    /// The product of the extents. Throws if it overflows.
    [[nodiscard]] std::size_t elements() const;

    std::size_t operator[](std::size_t axis) const { return values_[axis]; }
    std::size_t& operator[](std::size_t axis) { return values_[axis]; }
    [[nodiscard]] const std::size_t* begin() const { return values_.data(); }
    [[nodiscard]] const std::size_t* end() const { return values_.data() + rank_; }
    void push_back(std::size_t value);

    auto operator<=>(const Shape&) const = default;

private:
    std::size_t rank_ = 0;
    std::array<std::size_t, max_rank> values_{};
};

}  // namespace clprim
