// Q6_K: 256 nibbles, 256 pairs of high bits, a signed byte for each of 16 groups, and a loose f16.
#include "matvec/packing.cl"

#define CODE_LIMIT 63
#define CODE_ZERO 32
#define GROUP_VALUES 16
#define HAS_OFFSET 0

INLINE Word codes(Block block, uint piece, uint quad) {
    const Word low =
        byte_fields(block, piece / 4 * 16 + piece % 2 * 8 + quad, piece / 2 % 2 * 4, 4);
    return low | bit_pairs(block, 32, piece, quad) << 4;
}

INLINE Scaling scaling(Block block, uint group) {
    const Real scale = byte_to_real(word(block, 48 + group / 4) ^ 0x80808080u, group % 4, 128);
    return scaling_from(loose_f16(block) * scale, 0.0f);
}
