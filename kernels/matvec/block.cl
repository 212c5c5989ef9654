#pragma once
// Where weights lie. Rows come in tiles of eight (the last may be lower), and the blocks of a
// tile's rows are interleaved word by word:
//
//     words[tile][block][word][row]  then  loose[tile][block][row]
//
// The one or two bytes that keep a block from being whole words are its loose bytes. Floats count
// as blocks of 32 values, and a row of them may end inside one.
//
// "matvec/word.cl" gives the types Word and Real: one number on a GPU, one for each row of a tile
// on a CPU. RAGGED is 0 only if every tile is full and rows are whole stretches.
#include "matvec/word.cl"

#define TILE_ROWS 8
// Bodies walk a row in stretches of eight pieces. A piece is eight quads of four values.
#define STRETCH_PIECES 8
#define PIECE_QUADS 8
#define PIECE_VALUES 32

typedef struct {
    global const uint* words;
    uint rows;
    uint row_words;
} Matrix;

#define MATRIX_PARAMETERS global const uint *weights, uint rows, uint row_words
#define MATRIX_ARGUMENTS weights, rows, row_words

typedef struct {
    global const uint* words;
    global const Loose* loose;
    uint height;
    // From here to the end of the row.
    int words_left;
} Block;

INLINE Block skip_blocks(Block block, uint count) {
    block.words += (Index)count * BLOCK_WORDS * block.height;
    block.loose += (Index)count * block.height;
    block.words_left -= (int)(count * BLOCK_WORDS);
    return block;
}

// The block that holds `piece` of `row`. A row past the end reads as the last.
INLINE Block block_at(Matrix matrix, uint row, uint piece) {
    const uint lane = min(row, matrix.rows - 1) % TILE_ROWS;
    const uint top = min(row, matrix.rows - 1) - lane;
    Block block;
    block.words = matrix.words + (top * matrix.row_words + lane);
    block.loose = (global const Loose*)(matrix.words + matrix.rows * matrix.row_words) +
                  (top * (matrix.row_words / BLOCK_WORDS) + lane);
    block.height = RAGGED ? min(matrix.rows - top, (uint)TILE_ROWS) : TILE_ROWS;
    block.words_left = (int)matrix.row_words;
    return skip_blocks(block, piece / BLOCK_PIECES);
}

// The block of `piece` in the stretch that starts at `first`. Past the row's end it is one that may
// be read, and whose values x cancels.
INLINE Block block_in_stretch(Block first, uint piece) {
    const uint count = piece / BLOCK_PIECES;
    if (!RAGGED || FLOATS) return skip_blocks(first, count);
    return skip_blocks(first, min(count, (uint)first.words_left / BLOCK_WORDS - 1));
}

INLINE Word word(Block block, uint index) {
    if (RAGGED && FLOATS && (int)index >= block.words_left) return (Word)(0);
    return load_word(block.words + (Index)index * block.height);
}

// `count` bits from bit `shift` of a byte. Bytes are numbered without the loose ones.
INLINE Word field(Block block, uint byte, uint shift, uint count) {
    return word(block, byte / 4) >> (byte % 4 * 8 + shift) & ((1u << count) - 1);
}

INLINE Real f16_field(Block block, uint byte) { return f16_to_real(field(block, byte, 0, 16)); }

// The same field of each byte of a word.
INLINE Word byte_fields(Block block, uint index, uint shift, uint count) {
    return word(block, index) >> shift & ((1u << count) - 1) * 0x01010101u;
}
