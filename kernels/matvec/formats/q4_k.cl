// Q4_K: two f16 factors, a 6-bit scale and minimum for each of 8 groups, and 256 nibbles.
#include "matvec/packing.cl"

#define CODE_LIMIT 15
#define CODE_ZERO 0
#define GROUP_VALUES 32
#define HAS_OFFSET 1

INLINE Word codes(Block block, uint piece, uint quad) {
    return paired_nibbles(block, 4, piece, quad);
}

INLINE Scaling scaling(Block block, uint group) { return six_bit_scaling(block, group); }
