#pragma once

#include <clprim/type.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace clprim {

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}
constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
    return divide_up(value, multiple) * multiple;
}

/// `scale` times all the factors; none if those other than 0 multiply past `PTRDIFF_MAX`.
std::optional<std::size_t> checked_product(std::span<const std::size_t> factors, std::size_t scale);

constexpr bool is_unsigned(Type type) { return type >= Type::u8 && type <= Type::u64; }
constexpr bool is_signed(Type type) { return type >= Type::i8 && type <= Type::i64; }
constexpr bool is_integer(Type type) { return is_unsigned(type) || is_signed(type); }
constexpr bool is_float(Type type) { return type >= Type::f16 && type <= Type::f64; }

// Narrowing rounds to nearest, ties to even.
float f16_to_float(std::uint16_t bits);
std::uint16_t float_to_f16(float value);
float bf16_to_float(std::uint16_t bits);
std::uint16_t float_to_bf16(float value);

/// One element of a numeric type, at any alignment.
double load_real(Type type, const void* element);
/// Integer types round to nearest and saturate, and take NaN as 0.
void store_real(Type type, void* element, double value);
/// One element of an integer type, sign-extended where the type is signed.
std::uint64_t load_integer(Type type, const void* element);
/// Keeps the low bits.
void store_integer(Type type, void* element, std::uint64_t value);

}  // namespace clprim
