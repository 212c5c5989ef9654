#pragma once

#include <csetjmp>
#include <string_view>

#include "io/array.hpp"
#include "io/output_file.hpp"

// An image is H x W, or H x W x C with its channels in file order, of u8 or u16.

namespace clprim::io {

constexpr std::size_t longest_image_side = 1 << 24;
constexpr std::size_t most_image_pixels = std::size_t{1} << 31;

/// Refuses a size past the limits, or more than `most_held` pixels, which is all that the bytes of
/// the file could hold.
void check_image_size(std::size_t height, std::size_t width, std::uint64_t most_held);
Array allocate_image(Type type, std::size_t height, std::size_t width, std::size_t channels);
std::size_t channels_of(const Shape& shape);

/// Rounds any numbers to pixels: 16 bits where `is_deep` or the values need it.
Array to_pixels(const Array& array, bool is_deep);

Array parse_png(std::string_view file);
Array parse_jpeg(std::string_view file);
/// PGM and PPM, binary or plain.
bool is_netpbm(std::string_view file);
Array parse_netpbm(std::string_view file);

void write_png(OutputFile& file, const Array& image);
void write_jpeg(OutputFile& file, const Array& image);
void write_netpbm(OutputFile& file, const Array& image);

/// libpng and libjpeg report an error by a jump to `landing`; this then returns false. `calls`
/// must hold nothing that has a destructor.
template <typename Calls>
bool completes(std::jmp_buf& landing, const Calls& calls) {
    if (setjmp(landing) != 0) return false;
    calls();
    return true;
}

}  // namespace clprim::io
