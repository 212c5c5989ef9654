// Q5_K: as Q4_K, with 256 fifth bits ahead of the nibbles.
#include "matvec/packing.cl"

#define CODE_LIMIT 31
#define CODE_ZERO 0
#define GROUP_VALUES 32
#define HAS_OFFSET 1

INLINE Word codes(Block block, uint piece, uint quad) {
    return paired_nibbles(block, 12, piece, quad) | byte_fields(block, 4 + quad, piece, 1) << 4;
}

INLINE Scaling scaling(Block block, uint group) { return six_bit_scaling(block, group); }
