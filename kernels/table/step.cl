#pragma once
// A step is the 16 neighbouring elements of a row that a CPU body handles at once. Wide vectors
// travel in a struct or by pointer, since passing one needs instructions that a CPU may lack.
#include "cpu/memory.cl"

#define STEP 16

typedef struct {
    Sum8 low;
    Sum8 high;
} Step;

typedef struct {
    Pixel16 all;
} Pixels;

typedef Pixel16 __attribute__((aligned(1))) LoosePixel16;
typedef Sum8 __attribute__((aligned(1))) LooseSum8;

// For a loop of a few rounds, where vectors would only cost compile time.
#define SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")

#if NATIVE_CLANG
#define CONVERT(vector, Type, function) __builtin_convertvector(vector, Type)
#else
#define CONVERT(vector, Type, function) function(vector)
#endif
#define TO_SUMS(vector) CONVERT(vector, Sum8, CONVERT_TO_SUM8)
#define TO_SHORTS(vector) CONVERT(vector, ushort16, convert_ushort16)

// Eight bytes sum within 16 bits, where one vector holds a whole step.
#define BYTES (PIXEL_BYTES == 1 && !PIXEL_IS_SIGNED && !SQUARED)

// For each lane of the next vector, the last lane of `vector` that has its channel; and the
// same from its first four lanes to its last four.
#if CHANNELS == 1
#define CARRY(vector) (vector).s77777777
#define HALF_CARRY(vector) (vector).s3333
#elif CHANNELS == 2
#define CARRY(vector) (vector).s67676767
#define HALF_CARRY(vector) (vector).s2323
#elif CHANNELS == 3
#define CARRY(vector) (vector).s56756756
#else
#define CARRY(vector) (vector).s45674567
#define HALF_CARRY(vector) (vector).s0123
#endif

// An image row as the table sees it: elements from `begin` to `end`, and zeros elsewhere.
typedef struct {
    global const Pixel* pixels;
    Index column_zero;
    uint begin;
    uint end;
} Source;

// The steps from `first_whole` up to `end / STEP` lie in the image altogether.
INLINE uint first_whole(Source source) { return source.begin > 0 ? 1 : 0; }

INLINE Pixels load_whole(Source source, Index x) {
    const Pixels pixels = {*(global const LoosePixel16*)(source.pixels + (source.column_zero + x))};
    return pixels;
}

// For any step: the nearest whole run of pixels is set down among zeros and picked up again.
INLINE Pixels load_part(Source source, uint x) {
    Pixel spare[3 * STEP];
    *(LoosePixel16*)(spare + STEP) = 0;
    if (source.end >= source.begin + STEP) {
        const uint nearest = clamp(x, source.begin, source.end - STEP);
        *(LoosePixel16*)(spare + (STEP + nearest - x)) = load_whole(source, nearest).all;
    } else {
        SCALAR for (uint column = max(x, source.begin); column < source.end; ++column) {
            spare[STEP + column - x] = source.pixels[source.column_zero + column];
        }
    }
    const Pixels pixels = {*(LoosePixel16*)(spare + STEP)};
    return pixels;
}

INLINE Step terms_of(Pixels pixels) {
    Step terms = {TO_SUMS(pixels.all.lo), TO_SUMS(pixels.all.hi)};
    if (SQUARED) {
        terms.low *= terms.low;
        terms.high *= terms.high;
    }
    return terms;
}

INLINE Step add_steps(Step a, Step b) {
    const Step sums = {a.low + b.low, a.high + b.high};
    return sums;
}

INLINE Step no_step(void) {
    const Step zeros = {(Sum8)0, (Sum8)0};
    return zeros;
}

// These go a vector at a time: a copy of the struct may go through the stack.
INLINE Step load_step(global const void* from) {
    const Step step = {((global const LooseSum8*)from)[0], ((global const LooseSum8*)from)[1]};
    return step;
}

INLINE void store_step(Step step, global void* to) {
    ((global LooseSum8*)to)[0] = step.low;
    ((global LooseSum8*)to)[1] = step.high;
}

// Shifts stay within the halves of the vector as long as they can: that is cheaper.
INLINE void scan_lanes(Sum8* lanes) {
    const Sum8 zero = 0;
    Sum8 sums = *lanes;
#if CHANNELS == 3
    sums += (Sum8)(zero.s01, zero.s0, sums.s0, sums.s1234);
    sums += (Sum8)(zero.s0123, zero.s01, sums.s01);
#else
    if (CHANNELS == 1) sums += (Sum8)(zero.s0, sums.s0, sums.s12, zero.s0, sums.s4, sums.s56);
    if (CHANNELS <= 2) sums += (Sum8)(zero.s01, sums.s01, zero.s01, sums.s45);
    sums += (Sum8)(zero.lo, HALF_CARRY(sums));
#endif
    *lanes = sums;
}

INLINE Step scan_halves(Step step) {
    scan_lanes(&step.low);
    scan_lanes(&step.high);
    return step;
}

// The terms of a step, each half scanned by itself.
INLINE Step scan_pixels(Pixels pixels) {
#if BYTES
    const ushort4 zero = 0;
    ushort16 sums = TO_SHORTS(pixels.all);
#if CHANNELS == 3
    sums += (ushort16)(zero.s012, sums.s0, sums.s1234, zero.s012, sums.s8, sums.s9abc);
    sums += (ushort16)(zero, zero.lo, sums.s01, zero, zero.lo, sums.s89);
#else
    if (CHANNELS == 1) sums += as_ushort16(as_ulong4(sums) << 16);
    if (CHANNELS <= 2) sums += as_ushort16(as_ulong4(sums) << 32);
    sums += (ushort16)(zero, HALF_CARRY(sums.lo), zero, HALF_CARRY(sums.hi));
#endif
    const Step step = {TO_SUMS(sums.lo), TO_SUMS(sums.hi)};
    return step;
#else
    return scan_halves(terms_of(pixels));
#endif
}

// Turns scanned halves into the scan of the row. `before` is the total so far, laid out as CARRY
// gives it; it waits on one addition a step.
INLINE Step continue_scan(Step step, Sum8* before) {
    step.high += CARRY(step.low);
    const Sum8 before_high = CHANNELS == 3 ? CARRY(*before) : *before;
    const Step scanned = {step.low + *before, step.high + before_high};
    *before = (CHANNELS == 3 ? CARRY(before_high) : before_high) + CARRY(step.high);
    return scanned;
}
