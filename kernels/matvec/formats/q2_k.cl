// Q2_K: a 4-bit scale and minimum for each of 16 groups, 256 pairs of bits, and two f16 factors.
#include "matvec/packing.cl"

#define CODE_LIMIT 3
#define CODE_ZERO 0
#define GROUP_VALUES 16
#define HAS_OFFSET 1

INLINE Word codes(Block block, uint piece, uint quad) { return bit_pairs(block, 4, piece, quad); }

INLINE Scaling scaling(Block block, uint group) {
    return scaling_from(f16_field(block, 80) * to_real(field(block, group, 0, 4)),
                        -f16_field(block, 82) * to_real(field(block, group, 4, 4)));
}
