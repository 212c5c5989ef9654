#pragma once

// The pure operations, on bit-vectors of 1 to 64 bits, and their one evaluator. It works on
// ranges, of which a known value is the narrowest.

#include <cstdint>
#include <optional>

namespace clprim::verify {

using Bits = std::uint64_t;

constexpr Bits all_ones(unsigned width) { return width >= 64 ? ~Bits{0} : (Bits{1} << width) - 1; }
constexpr Bits sign_bit(unsigned width) { return all_ones(width) ^ (all_ones(width) >> 1); }
constexpr std::int64_t as_signed(Bits bits, unsigned width) {
    return static_cast<std::int64_t>((bits ^ sign_bit(width)) - sign_bit(width));
}

/// Scrambles a seed, for repeatable sample values.
constexpr Bits scramble(Bits seed) {
    seed = (seed + 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93;
    seed = (seed ^ (seed >> 32)) * 0xd6e8feb86659fd93;
    return seed ^ (seed >> 32);
}

/// Division by zero and shifts by the width or more are as in SMT-LIB.
enum class Op : std::uint8_t {
    // Commutative.
    add,
    multiply,
    multiply_high,
    bit_and,
    bit_or,
    bit_xor,
    minimum,
    maximum,
    signed_minimum,
    signed_maximum,
    equal,
    // Ordered.
    subtract,
    divide,
    remainder,
    signed_divide,
    signed_remainder,
    shift_left,
    shift_right,
    signed_shift_right,
    less,
    signed_less,
    select,
    zero_extend,
    sign_extend,
    truncate,
    real,
    // Only in symbolic terms.
    constant,
    variable,
    apply,
    pair,
};

constexpr bool is_commutative(Op op) { return op <= Op::equal; }

/// Floating-point functions, on the bits of their operands.
enum class Real : std::uint8_t {
    other,
    add,
    subtract,
    multiply,
    divide,
    fused_multiply_add,
    resize,
    from_signed,
    from_unsigned,
    to_signed,
    to_unsigned,
    floor,
    ceil,
    trunc,
    rint,
    round,
    sqrt,
    rsqrt,
    exp,
    exp2,
    log,
    log2,
    sin,
    cos,
    pow,
    fmod,
};

struct Operation {
    Op op = Op::constant;
    std::uint8_t width = 0;
    std::uint8_t operand_width = 0;
    Real real = Real::other;
    /// Not zero where devices may round differently: the result is then some unknown function
    /// of the operands, and this number names it.
    std::uint32_t approximation = 0;

    bool operator==(const Operation&) const = default;
};

/// The unsigned values from `low` to `high`.
struct Range {
    Bits low = 0;
    Bits high = 0;

    static constexpr Range of(Bits bits) { return {bits, bits}; }
    static constexpr Range any(unsigned width) { return {0, all_ones(width)}; }
    [[nodiscard]] constexpr bool exact() const { return low == high; }
    [[nodiscard]] constexpr bool contains(Bits bits) const { return low <= bits && bits <= high; }
    bool operator==(const Range&) const = default;
};

constexpr Range hull(Range a, Range b) {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/// The result of an integer operation.
Bits fold(const Operation& operation, Bits a, Bits b, Bits c);

/// A floating-point function as the host rounds it; nothing where the result is undefined.
std::optional<Bits> fold_real(const Operation& operation, Bits a, Bits b, Bits c);
double real_from_bits(Bits bits, unsigned width);
Bits bits_from_real(double value, unsigned width);

/// A range that holds every result for operands in these ranges. Unused operands are 0.
Range compute(const Operation& operation, Range a, Range b, Range c);

}  // namespace clprim::verify
