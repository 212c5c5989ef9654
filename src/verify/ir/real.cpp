#include "base/numbers.hpp"
#include "verify/ir/operation.hpp"

#include <bit>
#include <cmath>

namespace clprim::verify {
namespace {

// clang-format off
template <typename Float>
std::optional<Float> real_function(Real function, Float a, Float b, Float c) {
    switch (function) {
        case Real::add: return a + b;
        case Real::subtract: return a - b;
        case Real::multiply: return a * b;
        case Real::divide: return a / b;
        case Real::fused_multiply_add: return std::fma(a, b, c);
        case Real::resize: return a;
        case Real::floor: return std::floor(a);
        case Real::ceil: return std::ceil(a);
        case Real::trunc: return std::trunc(a);
        case Real::rint: return std::nearbyint(a);
        case Real::round: return std::round(a);
        case Real::sqrt: return std::sqrt(a);
        case Real::rsqrt: return 1 / std::sqrt(a);
        case Real::exp: return std::exp(a);
        case Real::exp2: return std::exp2(a);
        case Real::log: return std::log(a);
        case Real::log2: return std::log2(a);
        case Real::sin: return std::sin(a);
        case Real::cos: return std::cos(a);
        case Real::pow: return std::pow(a, b);
        case Real::fmod: return std::fmod(a, b);
        default: return std::nullopt;
    }
}
// clang-format on

std::optional<Bits> real_to_integer(double value, unsigned width, bool is_signed) {
    const double whole = std::trunc(value);
    const double limit = std::ldexp(1.0, static_cast<int>(is_signed ? width - 1 : width));
    const bool fits = whole < limit && whole >= (is_signed ? -limit : 0.0);
    if (!fits) return std::nullopt;
    if (!is_signed) return static_cast<Bits>(whole);
    return static_cast<Bits>(static_cast<std::int64_t>(whole)) & all_ones(width);
}

template <typename Integer>
Bits integer_to_real(Integer value, unsigned width) {
    return bits_from_real(width == 64 ? static_cast<double>(value) : static_cast<float>(value),
                          width);
}

}  // namespace

double real_from_bits(Bits bits, unsigned width) {
    if (width == 16) return f16_to_float(static_cast<std::uint16_t>(bits));
    if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<double>(bits);
}

Bits bits_from_real(double value, unsigned width) {
    if (width == 16) return float_to_f16(static_cast<float>(value));
    if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return std::bit_cast<Bits>(value);
}

std::optional<Bits> fold_real(const Operation& operation, Bits a, Bits b, Bits c) {
    const unsigned from = operation.operand_width;
    const unsigned to = operation.width;
    if (operation.real == Real::from_signed) return integer_to_real(as_signed(a, from), to);
    if (operation.real == Real::from_unsigned) return integer_to_real(a, to);
    const double x = real_from_bits(a, from);
    const double y = real_from_bits(b, from);
    const double z = real_from_bits(c, from);
    if (operation.real == Real::to_signed || operation.real == Real::to_unsigned) {
        return real_to_integer(x, to, operation.real == Real::to_signed);
    }
    const std::optional<double> value =
        from == 64 ? real_function(operation.real, x, y, z)
                   : std::optional<double>(real_function<float>(operation.real, x, y, z));
    return value ? std::optional(bits_from_real(*value, to)) : std::nullopt;
}

}  // namespace clprim::verify
