#pragma once

#include <string_view>

#include "io/array.hpp"

namespace clprim::io {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// Where the layout allows, the array is a view into `file`, which `owner` keeps alive.
Array parse_npy(std::string_view file, std::shared_ptr<const void> owner);

/// All that comes before the elements: a multiple of 64 bytes. NumPy has no bf16.
std::string npy_header(Type type, const Shape& shape, bool is_boolean);

}  // namespace clprim::io
