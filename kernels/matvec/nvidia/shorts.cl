#pragma once
// Rounding quads of x to 16 bits, and scaling their dot products back.
#include "matvec/gpu/quads.cl"
#include "matvec/rounding.cl"

INLINE uint largest_magnitude(uint top, float4 quad) {
    const uint4 sizes = as_uint4(quad) & 0x7fffffffu;
    return max(top, max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)));
}

INLINE float short_step(uint top) { return step_for(top, 32767.0f); }

// Two shorts to a word, in order. Adds them to `sum`.
INLINE uint2 round_quad(float4 quad, float inverse_step, int* sum) {
    const int4 integers = as_int4(as_uint4(quad * inverse_step + ROUNDER) << 16) >> 16;
    *sum += integers.x + integers.y + integers.z + integers.w;
    const uint4 bits = as_uint4(integers);
    return (uint2)(permute(bits.x, bits.y, 0x5410u), permute(bits.z, bits.w, 0x5410u));
}

// What the sum of code * integer starts from.
INLINE int dot_start(uint total) { return HAS_OFFSET ? 0 : as_int(total); }

// The step goes first: its product with a small scale could underflow.
INLINE Real add_group(Real sum, Real dot, Scaling group, float step, uint total) {
    sum += dot * step * group.scale;
    return HAS_OFFSET ? sum + group.offset * as_float(total) : sum;
}
