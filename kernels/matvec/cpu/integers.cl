#pragma once
// A piece of a tile times x rounded to 16 bits, or to their upper 8, with a step for each piece.
#include "matvec/rounding.cl"

// Narrow codes multiply two planes of bytes, where x is 256 * high + low. Their products are summed
// in 16 bits, which leaves no room for wide codes, so those multiply shorts.
#define X_BYTES (CODE_LIMIT < 64)
#define X_LIMIT (127 * 256)
// The quads whose products fit 16 bits together.
#define RUN_QUADS (CODE_LIMIT < 16 ? GROUP_QUADS : CODE_LIMIT < 32 ? 4 : 2)

// In each lane, the sum of two products of shorts.
INLINE int8 multiply_shorts(short16 left, short16 right) {
#if HAS_AVX2
    return __builtin_ia32_pmaddwd256(left, right);
#else
    return convert_int8(left.even) * convert_int8(right.even) +
           convert_int8(left.odd) * convert_int8(right.odd);
#endif
}

// In each half of a lane, the sum of two products of an unsigned code and a signed byte.
INLINE short16 multiply_bytes(Word four, uint bytes) {
#if HAS_AVX2
    return __builtin_ia32_pmaddubsw256((Bytes)four, (Bytes)(uint8)(bytes));
#else
    const ushort16 pairs = as_ushort16(four);
    const short16 x = as_short16((uint8)(bytes));
    return as_short16(pairs & (ushort)255) * (x << (short)8 >> (short)8) +
           as_short16(pairs >> (ushort)8) * (x >> (short)8);
#endif
}

// The words are the high bytes, then the low ones. As shorts, a quad is its values 0 and 2, then
// 1 and 3: the even and odd bytes of a word of codes.
typedef struct {
    uint has_low;
    float step;
    uint totals[2];
    uint words[2 * PIECE_QUADS];
} Activations;

INLINE uint largest_lane(uint8 lanes) {
    const uint4 four = lanes.lo > lanes.hi ? lanes.lo : lanes.hi;
    const uint2 two = four.lo > four.hi ? four.lo : four.hi;
    return two.x > two.y ? two.x : two.y;
}

INLINE int sum_of_lanes(int8 lanes) {
    const int4 four = lanes.lo + lanes.hi;
    return (four.x + four.z) + (four.y + four.w);
}

// Eight bits will do unless one value is a quarter of the piece, and would drown the others.
INLINE bool has_outlier(float8 sizes, float top) {
    const float4 four = sizes.lo + sizes.hi;
    return (four.x + four.z) + (four.y + four.w) < 4.0f * top;
}

INLINE void prepare(const float8* values, bool bytes_will_do, local Activations* x) {
    uint8 tops = 0;
    float8 sizes = 0.0f;
    UNROLL for (uint eighth = 0; eighth < 4; ++eighth) {
        const uint8 size = as_uint8(values[eighth]) & 0x7fffffffu;
        tops = size > tops ? size : tops;
        sizes += as_float8(size);
    }
    const uint top = largest_lane(tops);
    const bool has_low = !X_BYTES || !bytes_will_do || has_outlier(sizes, as_float(top));
    const float step = step_for(top, X_LIMIT);
    const float inverse = (has_low ? 1.0f : 0x1p-8f) / step;
    int8 sums[2] = {(int8)(0), (int8)(0)};
    UNROLL for (uint eighth = 0; eighth < 4; ++eighth) {
        const uint8 bits = as_uint8(values[eighth] * inverse + ROUNDER) << (has_low ? 0u : 8u);
        const short8 rounded = CONVERT(short8, as_int8(bits));
        sums[eighth * 8 / GROUP_VALUES] += CONVERT(int8, rounded);
#if X_BYTES
        vstore2(as_uint2(CONVERT(char8, (rounded + (short)128) >> (short)8)), eighth, x->words);
        vstore2(as_uint2(CONVERT(char8, rounded)), 4 + eighth, x->words);
#else
        vstore4(as_uint4(rounded.s02134657), eighth, x->words);
#endif
    }
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        x->totals[group] = group_total(sum_of_lanes(sums[group]), step);
    }
    x->has_low = has_low;
    x->step = step;
}

typedef struct {
    Word words[X_BYTES ? PIECE_QUADS : 2 * PIECE_QUADS];
    Scaling groups[PIECE_GROUPS];
} Decoded;

// `block` and `unshared` are the same, but what is unpacked from the first serves every piece.
INLINE void decode_piece(Block block, Block unshared, uint piece, Decoded* decoded) {
    UNROLL for (uint quad = 0; quad < PIECE_QUADS; ++quad) {
        const Word four = codes(unshared, piece, quad);
#if X_BYTES
        decoded->words[quad] = four;
#else
        decoded->words[2 * quad] = four & 0x00ff00ffu;
        decoded->words[2 * quad + 1] = as_uint8(as_ushort16(four) >> (ushort)8);
#endif
    }
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        decoded->groups[group] = scaling(block, piece * PIECE_GROUPS + group);
    }
}

// Adds to each group's dot product `weight` times that of the codes and one plane of bytes.
INLINE void add_plane(const Word* four, local const uint* bytes, short weight, int8* dots) {
    UNROLL for (uint run = 0; run < PIECE_QUADS; run += RUN_QUADS) {
        short16 sums = 0;
        UNROLL for (uint quad = 0; quad < RUN_QUADS; ++quad) {
            sums += multiply_bytes(four[run + quad], bytes[run + quad]);
        }
        dots[run / GROUP_QUADS] += multiply_shorts(sums, (short16)(weight));
    }
}

INLINE Real add_piece(Real sum, const Decoded* decoded, local const Activations* x) {
    int8 dots[PIECE_GROUPS];
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        dots[group] = dot_start(x->totals[group]);
    }
#if X_BYTES
    add_plane(decoded->words, x->words, 256, dots);
    if (x->has_low) add_plane(decoded->words, x->words + PIECE_QUADS, 1, dots);
#else
    UNROLL for (uint pair = 0; pair < 2 * PIECE_QUADS; ++pair) {
        const short16 shorts = as_short16((uint8)(x->words[pair]));
        dots[pair / 2 / GROUP_QUADS] += multiply_shorts(as_short16(decoded->words[pair]), shorts);
    }
#endif
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        const Real dot = to_real(as_uint8(dots[group]));
        sum = add_group(sum, dot, decoded->groups[group], x->step, x->totals[group]);
    }
    return sum;
}
