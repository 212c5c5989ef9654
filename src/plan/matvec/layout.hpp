#pragma once

#include <clprim/tensor.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clprim::matvec_detail {

// As in kernels/matvec/block.cl, which draws the layout.
constexpr std::size_t tile_rows = 8;
constexpr std::size_t piece_values = 32;
constexpr std::size_t stretch_values = 256;
/// After each part. A CPU body reads a whole tile's width from a lower one.
constexpr std::size_t padding_bytes = 32;

/// How a format's block is cut into words and loose bytes. Floats count as blocks of one piece.
struct BlockLayout {
    bool floats;
    std::size_t values;
    std::size_t words;
    std::size_t loose_bytes;
    /// Whether the loose bytes open the block in the file; otherwise they end it.
    bool loose_first;
};

/// Whether kernels/matvec/formats has a decoder for it.
bool has_decoder(Format format);
BlockLayout block_layout(Format format);

/// A matrix on the device. It is the same on every device, but for the size of its parts.
struct WeightLayout {
    Format format = Format::f32;
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// Rows in each buffer but the last.
    std::size_t part_rows = 1;

    [[nodiscard]] std::size_t file_row_bytes() const;
    [[nodiscard]] std::size_t row_words() const;
    [[nodiscard]] std::size_t row_loose_bytes() const;
    [[nodiscard]] std::size_t parts() const;
    [[nodiscard]] std::size_t rows_in(std::size_t part) const;
    [[nodiscard]] std::size_t bytes_in(std::size_t part) const;

    auto operator<=>(const WeightLayout&) const = default;
};

/// Splits by rows into buffers of at most `max_buffer` bytes.
WeightLayout lay_out_weights(Format format, std::size_t rows, std::size_t columns,
                             std::uint64_t max_buffer);

/// Whether kernels must allow for a low tile or a short stretch.
bool is_ragged(const WeightLayout& layout);

/// A recipe with the format's decoder, over the words of `word_file`.
Recipe decoder_recipe(std::string_view root, std::string_view word_file, Format format, bool ragged,
                      const Target& target, std::size_t group_size);

/// A kernel's MATRIX_PARAMETERS, where the parts are the operands from `first_slot` on.
std::vector<Argument> matrix_arguments(const WeightLayout& layout, std::size_t part,
                                       std::size_t first_slot);

}  // namespace clprim::matvec_detail
