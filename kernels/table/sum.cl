#pragma once
// Arithmetic on `Sum`, and what a `Pixel` adds to one. Integer sums are unsigned whatever the
// table's type, since wrapping gives signed ones the same bits.
#include "common/wide.cl"
#include "table/real.cl"

#define NO_SUM ((Sum)0)

#if SUM_IS_REAL
INLINE Sum sum_add(Sum a, Sum b) { return real_add(a, b); }
INLINE Sum sum_subtract(Sum a, Sum b) { return real_subtract(a, b); }
INLINE Sum sum_square(Sum value) { return real_multiply(value, value); }
INLINE Sum sum_of_pixel(Pixel pixel) { return real_flush((Sum)pixel); }
INLINE Sum sum_loaded(Sum value) { return real_flush(value); }
INLINE Sum sum_stored(Sum value) { return real_canonical(value); }
#else
#if SUM_BYTES == 8
INLINE Sum sum_add(Sum a, Sum b) { return wide_add(a, b); }
INLINE Sum sum_subtract(Sum a, Sum b) { return wide_subtract(a, b); }
INLINE Sum sum_square(Sum value) { return wide_multiply(value, value); }
INLINE Sum sum_of_pixel(Pixel pixel) {
#if PIXEL_BYTES == 8
    return pixel;
#elif PIXEL_IS_SIGNED
    return wide_from_int(pixel);
#else
    return wide_from_uint(pixel);
#endif
}
#else
INLINE Sum sum_add(Sum a, Sum b) { return (Sum)(a + b); }
INLINE Sum sum_subtract(Sum a, Sum b) { return (Sum)(a - b); }
INLINE Sum sum_square(Sum value) { return (Sum)((uint)value * value); }
INLINE Sum sum_of_pixel(Pixel pixel) { return (Sum)pixel; }
#endif

INLINE Sum sum_loaded(Sum value) { return value; }
INLINE Sum sum_stored(Sum value) { return value; }
#endif
