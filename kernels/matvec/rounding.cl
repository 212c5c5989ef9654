#pragma once
// x as integers times a step, for formats with codes. The dot product of a group is
//
//     scale * step * (sum(code * integer) - CODE_ZERO * sum(integer)) + offset * step *
//     sum(integer)
//
// and no format has both a zero and an offset, so one word, the group's total, pays for either.
#include "matvec/decode.cl"

// Adding it leaves a float's nearest integer in the low bits, in two's complement.
#define ROUNDER 12582912.0f

// `top` is the largest magnitude's bits: as integers they put infinity and NaN on top, and either
// makes the step NaN. The step is never 0.
INLINE float step_for(uint top, float limit) {
    return top >= 0x7f800000u ? as_float(0x7fc00000u) : as_float(top) * (1.0f / limit) + FLT_MIN;
}

INLINE uint group_total(int sum, float step) {
    return HAS_OFFSET ? as_uint((float)sum * step) : (uint)(-CODE_ZERO * sum);
}
