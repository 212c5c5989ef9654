#pragma once

#include <clprim/view.hpp>

#include <optional>
#include <string>

namespace clprim {

/// Where an array's elements lie in a buffer: a view without its memory. All in bytes.
struct Layout {
    Type type = Type::u8;
    std::size_t element_size = 1;
    Shape shape;
    Shape strides;
    std::size_t offset = 0;

    auto operator<=>(const Layout&) const = default;
};

/// Evenly spaced positions.
struct Axis {
    std::size_t count = 1;
    std::size_t stride = 0;

    auto operator<=>(const Axis&) const = default;
};

Layout layout_of(const View& view);
Shape dense_strides(const Shape& shape, std::size_t element_size);
bool is_dense(const Layout& layout);

/// Bytes from the start of the first element to the end of the last; 0 when there is none.
std::size_t span_bytes(const Layout& layout);

/// Axes `first` up to but not including `last` as one, if their positions are evenly spaced.
std::optional<Axis> merge_axes(const Layout& layout, std::size_t first, std::size_t last);

/// The memory of `view` under another shape and strides, starting `skip` bytes further on.
View restride(const View& view, const Shape& shape, const Shape& strides, std::size_t skip = 0);

/// Copies between two host arrays of one shape and element size.
void copy_elements(const Layout& from, const void* source, const Layout& to, void* destination);

/// These throw where a size overflows.
std::size_t checked_product(std::size_t left, std::size_t right);
std::size_t checked_sum(std::size_t left, std::size_t right);

/// Lets `concat` print a shape, as "3 x 4".
void append(std::string& text, const Shape& shape);

}  // namespace clprim
