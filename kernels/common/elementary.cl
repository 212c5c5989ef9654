#pragma once
// Division, square root, exp and log that have the same bits on every device when REPRODUCIBLE is
// set, and are the device's own otherwise. Subnormal floats count as zeros, going in and coming
// out. OpenCL already rounds the division and square root of doubles exactly.
#include "common/arithmetic.cl"

#if REPRODUCIBLE
INLINE uint biased_exponent(float value) { return as_uint(value) >> 23 & 0xffu; }

INLINE uint significand(float value) { return (as_uint(value) & 0x7fffffu) | 0x800000u; }

INLINE bool is_ordinary(float value) { return biased_exponent(value) - 1 < 254u; }

// Exactly rounded. The device's quotient is only a guess, which an integer remainder corrects; the
// guess may be 30 ulp off, where OpenCL allows 2.5. The remainder is small, so wrapping is
// harmless.
INLINE float divide(float a, float b) {
    const uint sign = (as_uint(a) ^ as_uint(b)) & 0x80000000u;
    const uint divisor = significand(b);
    const uint borrow = significand(a) < divisor ? 1 : 0;
    const uint dividend = significand(a) << borrow;
    const uint low = (uint)((float)dividend / (float)divisor * 0x1p24f) - 64;
    const uint halves = low + ((dividend << 24) - low * divisor) / divisor;
    // A quotient of two floats is never a tie.
    const int exponent = (int)biased_exponent(a) - (int)biased_exponent(b) + 127 - (int)borrow;
    const uint bits = ((uint)(clamp(exponent, 1, 255) - 1) << 23) + (halves + 1) / 2;
    if (is_ordinary(a) && is_ordinary(b)) {
        return as_float(sign | (exponent < 1 ? 0 : min(bits, 0x7f800000u)));
    }
    if (isnan(a) || isnan(b) || biased_exponent(a) == biased_exponent(b)) return NAN;
    return as_float(sign | (biased_exponent(a) > biased_exponent(b) ? 0x7f800000u : 0));
}

// Exactly rounded, in the same way. The guess may be 7 ulp off, where OpenCL allows 3.
INLINE float square_root(float value) {
    const uint exponent = biased_exponent(value);
    const uint square = significand(value) << (~exponent & 1);
    uint root = (uint)sqrt((float)square * 0x1p23f) - 8;
    uint rest = (square << 23) - root * root;
    UNROLL for (uint step = 8; step > 0; step /= 2) {
        const uint growth = step * (2 * root + step);
        root += growth <= rest ? step : 0;
        rest -= growth <= rest ? growth : 0;
    }
    const uint bits = ((exponent + 125) / 2 << 23) + root + (rest > root ? 1 : 0);
    if (exponent == 0) return flush(value);
    return value < 0 ? NAN : exponent == 255 ? value : as_float(bits);
}

// ln 2 in two parts (Cody and Waite); the first is short, so its multiples are exact.
#define LN2_HIGH_F 0x1.62ep-1f
#define LN2_LOW_F 0x1.0bfbe8p-15f

// Within 2 ulp: 2^n * exp(rest) with |rest| <= ln 2 / 2, by Taylor's series.
INLINE float exponential(float value) {
    const float shifted = value * 0x1.715476p0f + 0x1.8p23f;
    const float whole = shifted - 0x1.8p23f;
    const float rest = (value - whole * LN2_HIGH_F) - whole * LN2_LOW_F;
    float series = rest * 0x1.a01a02p-13f + 0x1.6c16c2p-10f;
    series = series * rest + 0x1.111112p-7f;
    series = series * rest + 0x1.555556p-5f;
    series = series * rest + 0x1.555556p-3f;
    series = series * rest + 0.5f;
    series = (series * rest * rest + rest) + 1;
    const float result = as_float(as_uint(series) + (as_uint(shifted) << 23));
    return value < -0x1.5d589ep6f ? 0 : value <= 0x1.62e42ep6f ? result : value + INFINITY;
}

// Within 2 ulp: with 1 + f near 1 and s = f / (2 + f), log(1 + f) = 2 atanh s = f - s (f - series).
INLINE float logarithm(float value) {
    const int exponent = (int)((as_uint(value) + 0x4afb0du) >> 23) - 127;
    const float excess = as_float(as_uint(value) - ((uint)exponent << 23)) - 1;
    const float ratio = divide(excess, 2 + excess);
    const float square = ratio * ratio;
    float series = square * 0x1.c71c72p-3f + 0x1.24924ap-2f;
    series = series * square + 0x1.99999ap-2f;
    series = (series * square + 0x1.555556p-1f) * square;
    const float small = ratio * (excess - series) - (float)exponent * LN2_LOW_F;
    if (biased_exponent(value) == 0) return -INFINITY;
    if (value < 0 || !is_ordinary(value)) return value > 0 ? value : NAN;
    return (float)exponent * LN2_HIGH_F + (excess - small);
}
#else
INLINE float divide(float a, float b) { return a / b; }
INLINE float square_root(float value) { return sqrt(value); }
INLINE float exponential(float value) { return exp(value); }
INLINE float logarithm(float value) { return log(value); }
#endif

#if HAS_F64 && REPRODUCIBLE
#define LN2_HIGH 0x1.62e42fep-1
#define LN2_LOW 0x1.f473de6af278fp-30

// The same two methods, within 2 ulp. Every device keeps subnormal doubles.
INLINE double exponential_f64(double value) {
    const double shifted = value * 0x1.71547652b82fep0 + 0x1.8p52;
    const double whole = shifted - 0x1.8p52;
    const double rest = (value - whole * LN2_HIGH) - whole * LN2_LOW;
    double factorial = 6227020800.0;
    double series = 0;
    UNROLL for (int power = 13; power >= 2; --power) {
        series = series * rest + 1 / factorial;
        factorial /= power;
    }
    series = (series * rest * rest + rest) + 1;
    if (value < -746) return 0;
    if (!(value < 710)) return value + INFINITY;
    const int exponent = (int)whole;
    return ldexp(series, exponent / 2) * ldexp(1.0, exponent - exponent / 2);
}

INLINE double logarithm_f64(double value) {
    if (!(value > 0) || isinf(value)) return value == 0 ? -INFINITY : value > 0 ? value : NAN;
    const int exponent = ilogb(value) + (ldexp(value, -ilogb(value)) > M_SQRT2 ? 1 : 0);
    const double excess = ldexp(value, -exponent) - 1;
    const double ratio = excess / (2 + excess);
    double series = 0;
    UNROLL for (int power = 21; power >= 3; power -= 2) {
        series = (series + 2.0 / power) * (ratio * ratio);
    }
    return exponent * LN2_HIGH + (excess - (ratio * (excess - series) - exponent * LN2_LOW));
}
#elif HAS_F64
INLINE double exponential_f64(double value) { return exp(value); }
INLINE double logarithm_f64(double value) { return log(value); }
#endif
