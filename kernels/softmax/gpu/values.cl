#pragma once
// On a GPU a Value is one number, and its arithmetic is reproducible on request.
#include "common/elementary.cl"
#include "common/half.cl"

typedef Real Value;
typedef int Truth;

// Over the first `count` of a work-item's ITEMS, rounded up to four: registers need constant
// indices, and one branch serves four items.
#define EACH_ITEM(item, count) \
    UNROLL for (uint item = 0; item < ITEMS; ++item) if (item / 4 * 4 < (count))

INLINE Value larger(Value a, Value b) { return fmax(a, b); }

INLINE Value from_u8(uchar stored) { return stored != 0 ? 1.0f : 0.0f; }
INLINE Value from_f32(float stored) { return flush(stored); }

#if DOUBLES
INLINE Value plus(Value a, Value b) { return a + b; }
INLINE Value minus(Value a, Value b) { return a - b; }
INLINE Value times(Value a, Value b) { return a * b; }
INLINE Value quotient(Value a, Value b) { return a / b; }
INLINE Value exp_of(Value value) { return exponential_f64(value); }
INLINE Value log_of(Value value) { return logarithm_f64(value); }

INLINE Value from_f64(double stored) { return stored; }

INLINE double to_f64(Value value) {
    return REPRODUCIBLE && isnan(value) ? as_double((uint2)(0, 0x7ff80000u)) : value;
}
#else
INLINE Value plus(Value a, Value b) { return add(a, b); }
INLINE Value minus(Value a, Value b) { return subtract(a, b); }
INLINE Value times(Value a, Value b) { return multiply(a, b); }
INLINE Value quotient(Value a, Value b) { return divide(a, b); }
INLINE Value exp_of(Value value) { return exponential(value); }
INLINE Value log_of(Value value) { return logarithm(value); }

INLINE Value from_f16(ushort stored) { return f16_to_float(stored); }
INLINE Value from_bf16(ushort stored) { return flush(bf16_to_float(stored)); }

INLINE float to_f32(Value value) { return canonical(value); }
INLINE ushort to_bf16(Value value) { return float_to_bf16(canonical(value)); }

INLINE ushort to_f16(Value value) {
    return REPRODUCIBLE && isnan(value) ? (ushort)0x7e00 : float_to_f16(value);
}
#endif
