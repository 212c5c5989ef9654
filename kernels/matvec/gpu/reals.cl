#pragma once
// A slice of a row times x as it is.
#include "matvec/gpu/quads.cl"

// A running sum for each place in a quad. That suits VLIW cards, and leaves LLVM no scalars to pack
// into vectors that its r600 back end cannot compile.
typedef float4 Sum;

INLINE float total_of(Sum sum) { return add(add(sum.x, sum.y), add(sum.z, sum.w)); }

// In reproducible mode, a magnitude whose bits are under `least` becomes a zero of its sign.
INLINE float4 flush_under(float4 quad, uint least) {
#if REPRODUCIBLE
    const uint4 bits = as_uint4(quad);
    return as_float4((bits & 0x7fffffffu) < least ? bits & 0x80000000u : bits);
#else
    return quad;
#endif
}

// These two are `flush`, and `add` of a `multiply`, in each place.
INLINE float4 flush_quad(float4 quad) { return flush_under(quad, 0x00800000u); }

INLINE Sum add_quad(Sum sum, float4 weights, float4 x) {
#if REPRODUCIBLE
    return flush_quad(sum + flush_under(weights * x, 0x00800001u));
#else
    return sum + weights * x;
#endif
}

// Turns two quads of x into the eight words that `add_slice` takes.
INLINE void prepare(uint4* low, uint4* high) {
    *low = as_uint4(flush_quad(as_float4(*low)));
    *high = as_uint4(flush_quad(as_float4(*high)));
}

typedef struct {
    float4 low;
    float4 high;
} Decoded;

// Values made from codes are never subnormal, unless the scale is.
INLINE void decode_slice(Block block, uint piece, uint part, Decoded* decoded) {
    const float4 low = weight_quad(block, piece, part);
    const float4 high = weight_quad(block, piece, part + CREW_PARTS);
    decoded->low = FLOATS ? flush_quad(low) : low;
    decoded->high = FLOATS ? flush_quad(high) : high;
}

INLINE Sum add_slice(Sum sum, const Decoded* decoded, uint4 low, uint4 high) {
    return add_quad(add_quad(sum, decoded->low, as_float4(low)), decoded->high, as_float4(high));
}
