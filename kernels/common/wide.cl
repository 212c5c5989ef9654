#pragma once
// 64-bit integers on every profile. Catalyst's compiler for Cayman fails on `ulong`, so there they
// are two words, low first as in memory. Arithmetic wraps. `&`, `|` and `^` work on either form.

#if HAS_INT64
typedef ulong Wide;

INLINE Wide wide_from_words(uint low, uint high) { return (ulong)high << 32 | low; }
INLINE uint wide_low(Wide value) { return (uint)value; }
INLINE uint wide_high(Wide value) { return (uint)(value >> 32); }
INLINE Wide wide_from_int(int value) { return (ulong)(long)value; }
INLINE Wide wide_add(Wide a, Wide b) { return a + b; }
INLINE Wide wide_subtract(Wide a, Wide b) { return a - b; }
INLINE Wide wide_multiply(Wide a, Wide b) { return a * b; }
INLINE bool wide_less(Wide a, Wide b) { return a < b; }
INLINE bool wide_less_signed(Wide a, Wide b) { return (long)a < (long)b; }
#else
typedef uint2 Wide;

INLINE Wide wide_from_words(uint low, uint high) { return (uint2)(low, high); }
INLINE uint wide_low(Wide value) { return value.x; }
INLINE uint wide_high(Wide value) { return value.y; }
INLINE Wide wide_from_int(int value) { return (uint2)((uint)value, (uint)(value >> 31)); }

INLINE Wide wide_add(Wide a, Wide b) {
    const uint low = a.x + b.x;
    return (uint2)(low, a.y + b.y + (low < a.x ? 1u : 0u));
}

INLINE Wide wide_subtract(Wide a, Wide b) {
    return (uint2)(a.x - b.x, a.y - b.y - (a.x < b.x ? 1u : 0u));
}

INLINE Wide wide_multiply(Wide a, Wide b) {
    return (uint2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
}

INLINE bool wide_less(Wide a, Wide b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
INLINE bool wide_less_signed(Wide a, Wide b) {
    return a.y == b.y ? a.x < b.x : (int)a.y < (int)b.y;
}
#endif

INLINE Wide wide_from_uint(uint value) { return wide_from_words(value, 0); }
