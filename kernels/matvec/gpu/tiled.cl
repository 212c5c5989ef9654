// Many vectors, where arithmetic is the limit. A group takes GROUP_SIZE rows by 64 vectors. For
// each piece, every work-item decodes one row into local memory, then adds to its own 8 by 8 sums.
#include "matvec/gpu/quads.cl"

#define SPAN 8
#define GROUP_VECTORS 64
// A work-item's rows are this far apart, so that neighbours read and store neighbouring rows.
#define ROW_ITEMS (GROUP_SIZE / SPAN)

typedef struct {
    float4 weights[PIECE_QUADS][GROUP_SIZE];
    float4 x[GROUP_VECTORS][PIECE_QUADS];
} Panels;

INLINE void share_piece(Block block, uint piece, Input x, uint first_vector, local Panels* panels) {
    UNROLL for (uint quad = 0; quad < PIECE_QUADS; ++quad) {
        panels->weights[quad][item_index()] = weight_quad(block, piece, quad);
    }
    const uint quad = item_index() % PIECE_QUADS;
    for (uint first = 0; first < GROUP_VECTORS; first += GROUP_SIZE / PIECE_QUADS) {
        const uint vector = first + item_index() / PIECE_QUADS;
        panels->x[vector][quad] =
            activation_quad(x, first_vector + vector, piece * PIECE_VALUES + 4 * quad);
    }
}

INLINE void add_piece(local const Panels* panels, uint own_row, uint own_vector,
                      float sums[SPAN][SPAN]) {
    ROLLED for (uint quad = 0; quad < PIECE_QUADS; ++quad) {
        float4 weights[SPAN];
        UNROLL for (uint row = 0; row < SPAN; ++row) {
            weights[row] = panels->weights[quad][own_row + row * ROW_ITEMS];
        }
        UNROLL for (uint vector = 0; vector < SPAN; ++vector) {
            const float4 x = panels->x[own_vector + vector][quad];
            UNROLL for (uint row = 0; row < SPAN; ++row) {
                sums[vector][row] = add_products(sums[vector][row], weights[row], x);
            }
        }
    }
}

KERNEL matvec_tiled(MATRIX_PARAMETERS, uint first_piece, INPUT_PARAMETERS, OUTPUT_PARAMETERS) {
    local Panels panels;
    const Matrix matrix = {MATRIX_ARGUMENTS};
    const Input input = {INPUT_ARGUMENTS};
    const Output output = {OUTPUT_ARGUMENTS};
    const uint batches = (vectors + GROUP_VECTORS - 1) / GROUP_VECTORS;
    const uint first_vector = (uint)group_index() % batches * GROUP_VECTORS;
    const uint first_row = (uint)group_index() / batches * GROUP_SIZE;
    const uint own_row = item_index() % ROW_ITEMS;
    const uint own_vector = item_index() / ROW_ITEMS * SPAN;

    float sums[SPAN][SPAN];
    UNROLL for (uint index = 0; index < SPAN * SPAN; ++index) {
        sums[index / SPAN][index % SPAN] = 0.0f;
    }
    for (uint piece = 0; piece * PIECE_VALUES < columns; ++piece) {
        const Block block = block_at(matrix, first_row + item_index(), first_piece + piece);
        share_piece(block, piece, input, first_vector, &panels);
        barrier(CLK_LOCAL_MEM_FENCE);
        add_piece(&panels, own_row, own_vector, sums);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The sums leave through the work-item's own places in the panel, half at a time, so that the
    // code that stores them need not be unrolled.
    local float* own = (local float*)panels.weights + item_index();
    UNROLL for (uint first = 0; first < SPAN * SPAN; first += PIECE_VALUES) {
        UNROLL for (uint index = 0; index < PIECE_VALUES; ++index) {
            own[index * GROUP_SIZE] = sums[(first + index) / SPAN][index % SPAN];
        }
        ROLLED for (uint index = 0; index < PIECE_VALUES; ++index) {
            const uint vector = first_vector + own_vector + (first + index) / SPAN;
            const uint row = first_row + own_row + index % SPAN * ROW_ITEMS;
            if (vector < vectors && row < rows) {
                store_result(output, vector, row, own[index * GROUP_SIZE]);
            }
        }
    }
}
