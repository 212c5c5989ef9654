#pragma once

#include <clprim/type.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clprim::io {

using Shape = std::vector<std::size_t>;

constexpr std::size_t most_dimensions = 32;

/// Dense numbers in C order, aligned for their type. Copies share the elements.
struct Array {
    Type type = Type::u8;
    Shape shape;
    /// Writable only in an array from `allocate` or `ArrayFile::allocate`.
    std::span<std::byte> bytes;
    std::shared_ptr<const void> owner;
    /// The file said true and false; the elements are u8.
    bool is_boolean = false;

    /// The elements are not initialised.
    static Array allocate(Type type, Shape shape);

    [[nodiscard]] std::size_t size() const { return bytes.size() / size_of(type); }
    [[nodiscard]] std::byte* at(std::size_t index) const {
        return bytes.data() + index * size_of(type);
    }
};

/// Throws `Status::invalid_file` if the size overflows.
std::size_t byte_size(Type type, const Shape& shape);

/// "3 x 4", or "scalar".
std::string describe(std::span<const std::size_t> shape);

/// Integers wrap into narrower ones; floats round, and saturate in an integer type. An array of
/// that type already is shared, not copied.
Array convert(const Array& array, Type type);

/// Whether `convert` would change no value of a float array.
bool converts_exactly(const Array& array, Type type);

/// The least and greatest elements; 0 if there are none, and NaN if any is.
struct ValueRange {
    double least = 0;
    double greatest = 0;
};
ValueRange value_range(const Array& array);

void swap_byte_order(const Array& array);

}  // namespace clprim::io
