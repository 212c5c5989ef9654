#pragma once

#include <clprim/export.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace clprim {

/// Element types. Booleans are u8: zero is false. Later releases may add values.
enum class Type {
    u8,
    u16,
    u32,
    u64,
    i8,
    i16,
    i32,
    i64,
    f16,
    bf16,
    f32,
    f64,
    record,  ///< The caller's own struct or vector type; the view carries its size.
};

/// Bytes in one element; 0 for `Type::record`.
CLPRIM_API std::size_t size_of(Type type);
CLPRIM_API std::string_view name_of(Type type);
/// The numeric type spelt `name`, such as "u8" or "bf16".
CLPRIM_API std::optional<Type> type_named(std::string_view name);

/// The element type of a C++ type. Anything that is not a number is a record.
template <typename Element>
consteval Type type_of() {
    using Plain = std::remove_cv_t<Element>;
    if constexpr (std::same_as<Plain, float>) {
        return Type::f32;
    } else if constexpr (std::same_as<Plain, double>) {
        return Type::f64;
    } else if constexpr (std::signed_integral<Plain>) {
        constexpr std::size_t size = sizeof(Plain);
        return size == 1 ? Type::i8 : size == 2 ? Type::i16 : size == 4 ? Type::i32 : Type::i64;
    } else if constexpr (std::unsigned_integral<Plain>) {
        constexpr std::size_t size = sizeof(Plain);
        return size == 1 ? Type::u8 : size == 2 ? Type::u16 : size == 4 ? Type::u32 : Type::u64;
    } else {
        return Type::record;
    }
}

}  // namespace clprim
