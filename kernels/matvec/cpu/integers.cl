#pragma once
// A piece of a tile times x rounded to 16 bits, or to their upper 8, with a step for each piece.
#include "matvec/cpu/bundle.cl"
#include "matvec/rounding.cl"

// Narrow codes multiply two planes of bytes, where x is 256 * high + low. Their products are summed
// in 16 bits, which leaves no room for wide codes, so those multiply shorts.
#define X_BYTES (CODE_LIMIT < 64)
#define X_LIMIT (127 * 256)
// The quads whose products fit 16 bits together.
#define RUN_QUADS (CODE_LIMIT < 16 ? GROUP_QUADS : CODE_LIMIT < 32 ? 4 : 2)

// The words are the high bytes, then the low ones. As shorts, a quad is its values 0 and 2, then
// 1 and 3: the even and odd bytes of a word of codes.
typedef struct {
    uint has_low[BUNDLE];  // in the first: whether any vector has a low byte that is not zero
    uint step[BUNDLE];
    uint totals[2][BUNDLE];
    uint words[2 * PIECE_QUADS][BUNDLE];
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

INLINE void prepare(const float8* values, bool bytes_will_do, uint member, local Activations* x) {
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
    uint words[2 * PIECE_QUADS];
    int8 sums[2] = {(int8)(0), (int8)(0)};
    UNROLL for (uint eighth = 0; eighth < 4; ++eighth) {
        const uint8 bits = as_uint8(values[eighth] * inverse + ROUNDER) << (has_low ? 0u : 8u);
        const short8 rounded = CONVERT(short8, as_int8(bits));
        sums[eighth * 8 / GROUP_VALUES] += CONVERT(int8, rounded);
#if X_BYTES
        vstore2(as_uint2(CONVERT(char8, (rounded + (short)128) >> (short)8)), eighth, words);
        vstore2(as_uint2(CONVERT(char8, rounded)), 4 + eighth, words);
#else
        vstore4(as_uint4(rounded.s02134657), eighth, words);
#endif
    }
    UNROLL for (uint word = 0; word < 2 * PIECE_QUADS; ++word) x->words[word][member] = words[word];
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        x->totals[group][member] = group_total(sum_of_lanes(sums[group]), step);
    }
    x->has_low[0] = has_low || (member > 0 && x->has_low[0]);
    x->step[member] = as_uint(step);
}

typedef struct {
    Words words[X_BYTES ? PIECE_QUADS : 2 * PIECE_QUADS];
    Sums scales[PIECE_GROUPS];
    Sums offsets[PIECE_GROUPS];
} Decoded;

// `block` and `unshared` are the same, but what is unpacked from the first serves every piece.
INLINE void decode_piece(Block block, Block unshared, uint piece, Decoded* decoded) {
    UNROLL for (uint quad = 0; quad < PIECE_QUADS; ++quad) {
        const Word four = codes(unshared, piece, quad);
#if X_BYTES
        decoded->words[quad] = FROM_ROWS(four);
#else
        decoded->words[2 * quad] = FROM_ROWS(four & 0x00ff00ffu);
        decoded->words[2 * quad + 1] = FROM_ROWS(as_uint8(as_ushort16(four) >> (ushort)8));
#endif
    }
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        const Scaling rows = scaling(block, piece * PIECE_GROUPS + group);
        decoded->scales[group] = FROM_ROWS(rows.scale);
        decoded->offsets[group] = FROM_ROWS(rows.offset);
    }
}

// Adds to each group's dot product `weight` times that of the codes and one plane of bytes.
INLINE void add_plane(const Words* four, local const uint (*bytes)[BUNDLE], short weight,
                      Dots* dots) {
    UNROLL for (uint run = 0; run < PIECE_QUADS; run += RUN_QUADS) {
        Shorts sums = 0;
        UNROLL for (uint quad = 0; quad < RUN_QUADS; ++quad) {
            sums += multiply_bytes(four[run + quad], from_vectors(bytes[run + quad]));
        }
        dots[run / GROUP_QUADS] += multiply_shorts(sums, (Shorts)(weight));
    }
}

INLINE Sums add_piece(Sums sums, const Decoded* decoded, local const Activations* x) {
    Dots dots[PIECE_GROUPS];
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        dots[group] = HAS_OFFSET ? (Dots)(0) : AS_DOTS(from_vectors(x->totals[group]));
    }
#if X_BYTES
    add_plane(decoded->words, x->words, 256, dots);
    if (x->has_low[0]) add_plane(decoded->words, x->words + PIECE_QUADS, 1, dots);
#else
    UNROLL for (uint pair = 0; pair < 2 * PIECE_QUADS; ++pair) {
        dots[pair / 2 / GROUP_QUADS] += multiply_shorts(as_shorts(decoded->words[pair]),
                                                        as_shorts(from_vectors(x->words[pair])));
    }
#endif
    // The step goes first: its product with a small scale could underflow.
    UNROLL for (uint group = 0; group < PIECE_GROUPS; ++group) {
        sums += to_sums(dots[group]) * AS_SUMS(from_vectors(x->step)) * decoded->scales[group];
        if (HAS_OFFSET) sums += decoded->offsets[group] * AS_SUMS(from_vectors(x->totals[group]));
    }
    return sums;
}
