// Q3_K: 256 third bits, 256 pairs of bits, a 6-bit scale for each of 16 groups, and a loose f16.
#include "matvec/packing.cl"

#define CODE_LIMIT 7
#define CODE_ZERO 4
#define GROUP_VALUES 16
#define HAS_OFFSET 0

INLINE Word codes(Block block, uint piece, uint quad) {
    return bit_pairs(block, 8, piece, quad) | byte_fields(block, quad, piece, 1) << 2;
}

INLINE Scaling scaling(Block block, uint group) {
    const Word low = field(block, 96 + group % 8, group / 8 * 4, 4);
    const Word high = field(block, 104 + group % 4, group / 4 * 2, 2);
    return scaling_from(loose_f16(block) * to_real((low | high << 4) - 32u), 0.0f);
}
