// A few vectors in one pass over the weights. A group takes TILES tiles and VECTORS vectors, and
// its crews share out the stretches. In each round every work-item puts one slice of each vector
// in local memory, where its crew's eight rows read it.
//
// A sum's order depends on GROUP_SIZE alone, which reproducible results rely on.
#include "matvec/arithmetic.cl"

#define ROUND_PIECES (CREWS * STRETCH_PIECES)
#define GROUP_ROWS (TILES * TILE_ROWS)

// Unrolled, a block's scales are unpacked once and its loads overlap. Where a piece has more loads
// or more arithmetic, registers matter more.
#if VECTORS == 1 && !FLOATS && !REPRODUCIBLE
#define FOR_PIECES UNROLL for
#else
#define FOR_PIECES ROLLED for
#endif

typedef struct {
    uint4 low[VECTORS][GROUP_SIZE];
    uint4 high[VECTORS][GROUP_SIZE];
} Slices;

INLINE void share_slices(Input x, uint first_vector, uint round, local Slices* slices) {
    const uint column = (round + item_index() / CREW_PARTS) * PIECE_VALUES + 4 * crew_part();
    for (uint vector = 0; vector < VECTORS; ++vector) {
        uint4 low = as_uint4(activation_quad(x, first_vector + vector, column));
        uint4 high = as_uint4(activation_quad(x, first_vector + vector, column + 16));
        prepare(&low, &high);
        slices->low[vector][item_index()] = low;
        slices->high[vector][item_index()] = high;
    }
}

INLINE void add_stretch(Matrix matrix, uint row, uint first_piece, local const Slices* slices,
                        Sum sums[VECTORS][TILES]) {
    Block firsts[TILES];
    UNROLL for (uint tile = 0; tile < TILES; ++tile) {
        firsts[tile] = block_at(matrix, row + tile * TILE_ROWS, first_piece);
    }
    FOR_PIECES(uint piece = 0; piece < STRETCH_PIECES; ++piece) {
        const uint slice = crew_index() * CREW_SIZE + piece * CREW_PARTS + crew_part();
        Decoded decoded[TILES];
        UNROLL for (uint tile = 0; tile < TILES; ++tile) {
            decode_slice(block_in_stretch(firsts[tile], piece), piece, crew_part(), &decoded[tile]);
        }
        UNROLL for (uint vector = 0; vector < VECTORS; ++vector) {
            const uint4 low = slices->low[vector][slice];
            const uint4 high = slices->high[vector][slice];
            UNROLL for (uint tile = 0; tile < TILES; ++tile) {
                sums[vector][tile] = add_slice(sums[vector][tile], &decoded[tile], low, high);
            }
        }
    }
}

// The sum over all crews and parts. Each work-item has left its tiles' sums in one uint4.
INLINE float gather_sum(local const uint4* partial, uint row) {
    local const uint* words = (local const uint*)(partial + row % TILE_ROWS * CREW_PARTS);
    float sum = 0.0f;
    for (uint crew = 0; crew < CREWS; ++crew) {
        UNROLL for (uint part = 0; part < CREW_PARTS; ++part) {
            sum = add(sum, as_float(words[(crew * CREW_SIZE + part) * 4 + row / TILE_ROWS]));
        }
    }
    return sum;
}

KERNEL matvec_gpu(MATRIX_PARAMETERS, uint first_piece, INPUT_PARAMETERS, OUTPUT_PARAMETERS) {
    local Slices slices;
    const Matrix matrix = {MATRIX_ARGUMENTS};
    const Input input = {INPUT_ARGUMENTS};
    const Output output = {OUTPUT_ARGUMENTS};
    const uint batches = (vectors + VECTORS - 1) / VECTORS;
    const uint first_vector = (uint)group_index() % batches * VECTORS;
    const uint first_row = (uint)group_index() / batches * GROUP_ROWS;

    Sum sums[VECTORS][TILES];
    UNROLL for (uint index = 0; index < VECTORS * TILES; ++index) {
        sums[index / TILES][index % TILES] = 0.0f;
    }
    for (uint round = 0; round * PIECE_VALUES < columns; round += ROUND_PIECES) {
        share_slices(input, first_vector, round, &slices);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint piece = round + crew_index() * STRETCH_PIECES;
        if (piece * PIECE_VALUES < columns) {
            add_stretch(matrix, first_row + crew_row(), first_piece + piece, &slices, sums);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL for (uint vector = 0; vector < VECTORS; ++vector) {
        local uint* own = (local uint*)&slices.low[vector][item_index()];
        UNROLL for (uint tile = 0; tile < TILES; ++tile) own[tile] =
            as_uint(total_of(sums[vector][tile]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint index = item_index(); index < VECTORS * GROUP_ROWS; index += GROUP_SIZE) {
        const uint vector = index / GROUP_ROWS;
        const uint row = index % GROUP_ROWS;
        if (first_vector + vector < vectors && first_row + row < rows) {
            store_result(output, first_vector + vector, first_row + row,
                         gather_sum(slices.low[vector], row));
        }
    }
}
