#pragma once
// Arithmetic on `Real`, float or double, with the same bits on every device when REPRODUCIBLE is
// set. OpenCL already asks that of doubles, NaNs apart.
#include "common/elementary.cl"

#if REAL_BYTES == 4
INLINE Real real_flush(Real value) { return flush(value); }
INLINE Real real_divide(Real a, Real b) { return divide(a, b); }
INLINE Real real_multiply(Real a, Real b) { return multiply(a, b); }
INLINE Real real_square_root(Real value) { return square_root(value); }
INLINE Real real_canonical(Real value) { return canonical(value); }
#else
INLINE Real real_flush(Real value) { return value; }
INLINE Real real_divide(Real a, Real b) { return a / b; }
INLINE Real real_multiply(Real a, Real b) { return a * b; }
INLINE Real real_square_root(Real value) { return sqrt(value); }
INLINE Real real_canonical(Real value) {
    return REPRODUCIBLE && isnan(value) ? as_double((uint2)(0, 0x7ff80000u)) : value;
}
#endif

INLINE Real real_add(Real a, Real b) { return real_flush(a + b); }
INLINE Real real_subtract(Real a, Real b) { return real_flush(a - b); }
