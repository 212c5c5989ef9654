#pragma once
// Quads as vectors, and the place of a work-item in a crew: 32 neighbours that take a tile's eight
// rows by four parts. Part p has quads p and p + 4 of each piece, which is its slice, so that a
// crew's loads of codes are contiguous.
#include "matvec/decode.cl"
#include "matvec/operands.cl"

#define CREW_SIZE 32
#define CREW_PARTS 4
#define CREWS (GROUP_SIZE / CREW_SIZE)

INLINE uint crew_index(void) { return item_index() / CREW_SIZE; }
INLINE uint crew_row(void) { return item_index() % CREW_SIZE / CREW_PARTS; }
INLINE uint crew_part(void) { return item_index() % CREW_PARTS; }

INLINE float4 weight_quad(Block block, uint piece, uint quad) {
    const Quad decoded = decode_quad(block, piece % BLOCK_PIECES, quad);
    return (float4)(decoded.values[0], decoded.values[1], decoded.values[2], decoded.values[3]);
}

INLINE float4 activation_quad(Input x, uint vector, uint column) {
    const Index place = x.offset + vector * x.pitch + column;
    if (x.stride == 1 && place % 4 == 0 && vector < x.vectors && column + 4 <= x.columns) {
        return ((global const float4*)x.values)[place / 4];
    }
    return (float4)(load_activation(x, vector, column), load_activation(x, vector, column + 1),
                    load_activation(x, vector, column + 2), load_activation(x, vector, column + 3));
}

INLINE float add_products(float sum, float4 weights, float4 x) {
    return sum + weights.x * x.x + weights.y * x.y + weights.z * x.z + weights.w * x.w;
}
