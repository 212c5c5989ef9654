#include "plan/matvec/layout.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "generate/templates.hpp"

namespace clprim::matvec_detail {
namespace {

/// Kernels count a part's words in 32 bits.
constexpr std::uint64_t max_part_bytes = std::uint64_t{1} << 30;

std::string decoder_path(Format format) {
    return concat("matvec/formats/", to_lower(name_of(format)), ".cl");
}

}  // namespace

bool has_decoder(Format format) {
    const std::string path = decoder_path(format);
    const auto templates = embedded_templates();
    return std::any_of(templates.begin(), templates.end(),
                       [&](const Template& known) { return known.path == path; });
}

BlockLayout block_layout(Format format) {
    const std::size_t values = block_values(format);
    const std::size_t bytes = block_bytes(format);
    if (values == 1) return {true, piece_values, piece_values * bytes / 4, 0, false};
    // ggml puts a short block's scale first, and that of a K-quant last.
    return {false, values, bytes / 4, bytes % 4, values == piece_values};
}

std::size_t WeightLayout::file_row_bytes() const {
    return columns / block_values(format) * block_bytes(format);
}

std::size_t WeightLayout::row_words() const {
    return divide_up(file_row_bytes() - row_loose_bytes(), 4);
}

std::size_t WeightLayout::row_loose_bytes() const {
    const BlockLayout block = block_layout(format);
    return columns / block.values * block.loose_bytes;
}

std::size_t WeightLayout::parts() const { return divide_up(rows, part_rows); }

std::size_t WeightLayout::rows_in(std::size_t part) const {
    return std::min(part_rows, rows - part * part_rows);
}

std::size_t WeightLayout::bytes_in(std::size_t part) const {
    return rows_in(part) * (4 * row_words() + row_loose_bytes()) + padding_bytes;
}

WeightLayout lay_out_weights(Format format, std::size_t rows, std::size_t columns,
                             std::uint64_t max_buffer) {
    WeightLayout layout{format, rows, columns};
    const std::size_t row_bytes = 4 * layout.row_words() + layout.row_loose_bytes();
    const std::uint64_t room = std::min(max_buffer, max_part_bytes) - padding_bytes;
    if (row_bytes > room) {
        fail(Status::unsupported, "one row of the weights has ", row_bytes,
             " bytes, and the limit on this device is ", room);
    }
    layout.part_rows = room / std::max<std::size_t>(row_bytes, 1);
    if (layout.part_rows > tile_rows && layout.part_rows < rows) {
        layout.part_rows -= layout.part_rows % tile_rows;
    }
    return layout;
}

bool is_ragged(const WeightLayout& layout) {
    return layout.rows % tile_rows != 0 || layout.columns % stretch_values != 0 ||
           (layout.parts() > 1 && layout.part_rows % tile_rows != 0);
}

Recipe decoder_recipe(std::string_view root, std::string_view word_file, Format format, bool ragged,
                      const Target& target, std::size_t group_size) {
    const BlockLayout block = block_layout(format);
    Recipe recipe = make_recipe(root, target, group_size);
    recipe.constant("FLOATS", block.floats)
        .constant("BLOCK_WORDS", static_cast<std::int64_t>(block.words))
        .constant("BLOCK_PIECES", static_cast<std::int64_t>(block.values / piece_values))
        .constant("RAGGED", ragged)
        .type("Loose", block.loose_bytes == 1 ? "uchar" : "ushort")
        .choose("matvec/word.cl", word_file)
        .choose("matvec/format.cl", decoder_path(format));
    return recipe;
}

std::vector<Argument> matrix_arguments(const WeightLayout& layout, std::size_t part,
                                       std::size_t first_slot) {
    return {OperandArgument{first_slot + part}, uint_argument(layout.rows_in(part)),
            uint_argument(layout.row_words())};
}

}  // namespace clprim::matvec_detail
