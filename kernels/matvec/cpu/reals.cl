#pragma once
// A piece of a tile times x as it is.
#include "matvec/decode.cl"

#define BUNDLE 1
typedef Real Sums;

INLINE Real sums_of_vector(Sums sums, uint member) { return sums; }

typedef struct {
    float values[PIECE_VALUES];
} Activations;

INLINE void prepare(const float8* values, bool bytes_will_do, uint member, local Activations* x) {
    UNROLL for (uint eighth = 0; eighth < 4; ++eighth) vstore8(values[eighth], eighth, x->values);
}

typedef struct {
    Quad quads[PIECE_QUADS];
} Decoded;

INLINE void decode_piece(Block block, Block unshared, uint piece, Decoded* decoded) {
    UNROLL for (uint quad = 0; quad < PIECE_QUADS; ++quad) {
        decoded->quads[quad] = decode_quad(block, piece, quad);
    }
}

INLINE Real add_piece(Real sum, const Decoded* decoded, local const Activations* x) {
    Real even = -0.0f;
    Real odd = -0.0f;
    UNROLL for (uint index = 0; index < PIECE_VALUES; index += 2) {
        even += decoded->quads[index / 4].values[index % 4] * x->values[index];
        odd += decoded->quads[index / 4].values[index % 4 + 1] * x->values[index + 1];
    }
    return sum + (even + odd);
}
