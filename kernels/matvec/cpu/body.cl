// A work-item takes `item_rows` rows and up to VECTORS vectors. It prepares its own copy of those
// vectors, so one launch is enough, then decodes each piece of each tile once for all of them.
// It walks STREAMS tiles in turns, since a core reads several streams faster than one.
#include "matvec/arithmetic.cl"
#include "matvec/operands.cl"

#define FETCH_AHEAD 2048
#define PIECE_BYTES (BLOCK_WORDS * 4 * TILE_ROWS / BLOCK_PIECES)

INLINE void prepare_piece(Input x, uint vector, uint column, bool bytes_will_do,
                          local Activations* prepared) {
    float copy[PIECE_VALUES];
    float8 values[4];
    if (x.stride == 1 && vector < x.vectors && column + PIECE_VALUES <= x.columns) {
        global const float* first = x.values + x.offset + vector * x.pitch + column;
        UNROLL for (uint eighth = 0; eighth < 4; ++eighth) values[eighth] = vload8(eighth, first);
    } else {
        ROLLED for (uint place = 0; place < PIECE_VALUES; ++place) {
            copy[place] = load_activation(x, vector, column + place);
        }
        UNROLL for (uint eighth = 0; eighth < 4; ++eighth) values[eighth] = vload8(eighth, copy);
    }
    prepare(values, bytes_will_do, vector % BUNDLE, prepared);
}

// `x` holds `count` bundles for each piece.
INLINE void add_block(Block block, local const Activations* x, uint count, Sums* sums) {
    FETCH(block.loose, FETCH_AHEAD / 8);
    UNROLL for (uint piece = 0; piece < BLOCK_PIECES; ++piece) {
        UNROLL for (uint byte = 0; byte < PIECE_BYTES; byte += CACHE_LINE) {
            FETCH(block.words, FETCH_AHEAD + piece * PIECE_BYTES + byte);
        }
        Block unshared = block;
#if HAS_AVX2
        // No instruction, but Clang must now take the pieces in turn. Otherwise it starts on all at
        // once, and spills the words that they share instead of loading them again.
        if (BLOCK_PIECES > 1 && VECTORS == 1) {
            __asm__("" : "+r"(unshared.words), "+r"(x) : "x"(sums[0]));
        }
#endif
        Decoded decoded;
        decode_piece(block, unshared, piece, &decoded);
        ROLLED for (uint bundle = 0; bundle < count; ++bundle, ++x) {
            sums[bundle] = add_piece(sums[bundle], &decoded, x);
        }
    }
}

INLINE void add_stretch(Block block, uint pieces, local const Activations* x, uint count,
                        Sums* sums) {
    ROLLED for (uint piece = 0; piece < pieces; piece += BLOCK_PIECES) {
        add_block(block, x + piece * count, count, sums);
        block = skip_blocks(block, 1);
    }
}

INLINE void store_tile(Output y, uint vector, uint row, uint rows_left, Real sums) {
    if (rows_left >= TILE_ROWS && y.stride == 1 && y.addends == 0) {
        vstore8(sums, 0, y.values + y.offset + vector * y.pitch + row);
        return;
    }
    float lanes[TILE_ROWS];
    vstore8(sums, 0, lanes);
    ROLLED for (uint lane = 0; lane < min(rows_left, (uint)TILE_ROWS); ++lane) {
        store_result(y, vector, row + lane, lanes[lane]);
    }
}

KERNEL matvec_cpu(MATRIX_PARAMETERS, uint first_piece, INPUT_PARAMETERS, OUTPUT_PARAMETERS,
                  uint item_rows, uint bytes_will_do, local Activations* prepared) {
    const Matrix matrix = {MATRIX_ARGUMENTS};
    const Input input = {INPUT_ARGUMENTS};
    const Output output = {OUTPUT_ARGUMENTS};
    const uint batches = (vectors + VECTORS - 1) / VECTORS;
    const uint first_vector = (uint)group_index() % batches * VECTORS;
    const uint first_row = (uint)group_index() / batches * item_rows;
    const uint count = VECTORS == 1 ? 1 : min(vectors - first_vector, (uint)VECTORS);
    const uint bundles = (count + BUNDLE - 1) / BUNDLE;
    const uint pieces = (columns + PIECE_VALUES - 1) / PIECE_VALUES;

    for (uint vector = 0; vector < bundles * BUNDLE; ++vector) {
        for (uint piece = 0; piece < pieces; ++piece) {
            prepare_piece(input, first_vector + vector, piece * PIECE_VALUES, bytes_will_do != 0,
                          prepared + piece * bundles + vector / BUNDLE);
        }
    }
    const uint end = min(first_row + item_rows, rows);
    const uint spacing = (item_rows / TILE_ROWS + STREAMS - 1) / STREAMS * TILE_ROWS;
    for (uint row = first_row; row < min(first_row + spacing, end); row += TILE_ROWS) {
        const uint streams = min((end - row + spacing - 1) / spacing, (uint)STREAMS);
        Sums sums[STREAMS][VECTORS / BUNDLE];
        for (uint stream = 0; stream < streams; ++stream) {
            for (uint bundle = 0; bundle < bundles; ++bundle) sums[stream][bundle] = 0.0f;
        }
        for (uint piece = 0; piece < pieces; piece += STRETCH_PIECES) {
            const uint length = RAGGED ? min(pieces - piece, (uint)STRETCH_PIECES) : STRETCH_PIECES;
            ROLLED for (uint stream = 0; stream < streams; ++stream) {
                add_stretch(block_at(matrix, row + stream * spacing, first_piece + piece), length,
                            prepared + piece * bundles, bundles, sums[stream]);
            }
        }
        ROLLED for (uint stream = 0; stream < streams; ++stream) {
            for (uint vector = 0; vector < count; ++vector) {
                store_tile(output, first_vector + vector, row + stream * spacing,
                           rows - row - stream * spacing,
                           sums_of_vector(sums[stream][vector / BUNDLE], vector % BUNDLE));
            }
        }
    }
}
