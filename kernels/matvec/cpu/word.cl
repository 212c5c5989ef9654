#pragma once
// A work-item decodes a whole tile at a time, a row to each lane, so that x is only ever broadcast
// and nothing is summed across lanes. In a low tile the spare lanes read the words that follow.
#include "cpu/memory.cl"

typedef uint8 Word;
typedef float8 Real;

#include "matvec/permute.cl"

#if HAS_AVX2
typedef char Bytes __attribute__((vector_size(32)));
#define CONVERT(type, value) __builtin_convertvector(value, type)
#else
#define CONVERT(type, value) convert_##type(value)
#endif

INLINE Word load_word(global const uint* words) { return vload8(0, words); }
INLINE Word load_loose(global const Loose* loose) { return CONVERT(uint8, vload8(0, loose)); }

// Reads the word as signed.
INLINE Real to_real(Word integer) { return CONVERT(float8, as_int8(integer)); }
INLINE Real bits_to_real(Word bits) { return as_float8(bits); }

INLINE Real f16_to_real(Word bits) {
    const ushort8 halves = CONVERT(ushort8, bits);
#if HAS_AVX2 && defined(__F16C__)
    return __builtin_ia32_vcvtph2ps256(as_short8(halves));
#else
    return vload_half8(0, (const half*)&halves);
#endif
}

INLINE Real byte_to_real(Word bytes, uint place, uint zero) {
    return to_real((bytes >> 8 * place & 255u) - zero);
}

INLINE Word look_up(Word indices, uint4 table) {
#if HAS_AVX2
    return as_uint8(__builtin_ia32_pshufb256((Bytes)(uint8)(table, table), (Bytes)indices));
#else
    return permute_table(indices, table);
#endif
}
