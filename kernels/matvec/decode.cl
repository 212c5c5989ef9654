#pragma once
// A format's decoder, and its values as floats. docs/adding-a-format.md has the interface.
#include "common/arithmetic.cl"
#include "matvec/block.cl"

// A value is scale * (code - CODE_ZERO) + offset.
typedef struct {
    Real scale;
    Real offset;
} Scaling;

INLINE Scaling scaling_from(Real scale, Real offset) {
    Scaling made;
    made.scale = scale;
    made.offset = offset;
    return made;
}

#include "matvec/format.cl"

typedef struct {
    Real values[4];
} Quad;

#if FLOATS
INLINE Quad decode_quad(Block block, uint piece, uint quad) {
    Quad decoded;
    UNROLL for (uint place = 0; place < 4; ++place) {
        decoded.values[place] = value(block, 4 * quad + place);
    }
    return decoded;
}
#else
#define PIECE_GROUPS (PIECE_VALUES / GROUP_VALUES)
#define GROUP_QUADS (GROUP_VALUES / 4)

// The product is exact, so it does not matter whether the sum is fused with it.
INLINE Quad decode_quad(Block block, uint piece, uint quad) {
    const Scaling group = scaling(block, piece * PIECE_GROUPS + quad / GROUP_QUADS);
    const Word four = codes(block, piece, quad);
    Quad decoded;
    UNROLL for (uint place = 0; place < 4; ++place) {
        const Real scaled = group.scale * byte_to_real(four, place, CODE_ZERO);
        decoded.values[place] = HAS_OFFSET ? scaled + group.offset : scaled;
    }
    return decoded;
}
#endif
