#include <array>
#include <cstdio>
#include <limits>

#include "base/text.hpp"
#include "io/image.hpp"

// libjpeg's headers need <cstdio> first, and this order.
#include <jpeglib.h>
//
#include <jerror.h>

namespace clprim::io {
namespace {

/// libjpeg's state for one file: a `jpeg_compress_struct` or a `jpeg_decompress_struct`.
template <typename State>
class JpegCodec {
public:
    JpegCodec() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = &landing_;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
    }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    ~JpegCodec() { jpeg_destroy(common()); }

    template <typename Calls>
    void run(const Calls& calls, OutputFile* file = nullptr) {
        if (completes(landing_, calls)) return;
        if (file != nullptr) file->flush();
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(common(), message.data());
        fail(Status::invalid_file, "bad JPEG: ",
             errors_.msg_code == JWRN_JPEG_EOF ? "the file is truncated"
                                               : printable(message.data()));
    }

    State state{};

private:
    j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&state); }

    [[noreturn]] static void on_error(j_common_ptr failed) {
        std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1);
    }

    /// After most warnings libjpeg goes on with pixels that it makes up.
    static void on_message(j_common_ptr source, int level) {
        const int code = source->err->msg_code;
        const bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                                 code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
        if (level < 0 && !is_harmless) on_error(source);
    }

    jpeg_error_mgr errors_{};
    std::jmp_buf landing_{};
};

JSAMPROW jpeg_row(const Array& image, std::size_t row) {
    return reinterpret_cast<JSAMPROW>(&image.bytes[image.bytes.size() / image.shape[0] * row]);
}

}  // namespace

Array parse_jpeg(std::string_view file) {
    JpegCodec<jpeg_decompress_struct> codec;
    jpeg_decompress_struct* state = &codec.state;
    codec.run([&] {
        jpeg_create_decompress(state);
        jpeg_mem_src(state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(state, TRUE);
    });
    // A Huffman code takes a bit or more for each block of 8 x 8.
    const std::uint64_t most_held = state->arith_code != 0
                                        ? std::numeric_limits<std::uint64_t>::max()
                                        : std::uint64_t{file.size()} * 8 * 64;
    check_image_size(state->image_height, state->image_width, most_held);
    codec.run([&] { jpeg_start_decompress(state); });
    Array image = allocate_image(Type::u8, state->output_height, state->output_width,
                                 state->output_components);
    codec.run([&] {
        while (state->output_scanline < state->output_height) {
            JSAMPROW row = jpeg_row(image, state->output_scanline);
            jpeg_read_scanlines(state, &row, 1);
        }
    });
    // CMYK is stored inverted, after Photoshop.
    if (state->out_color_space == JCS_CMYK) {
        for (std::byte& sample : image.bytes) sample = ~sample;
    }
    return image;
}

void write_jpeg(OutputFile& file, const Array& image) {
    require(image.type == Type::u8,
            "JPEG holds 8 bits, and these values need 16; write .png instead");
    constexpr int quality = 95;
    JpegCodec<jpeg_compress_struct> codec;
    jpeg_compress_struct* state = &codec.state;
    const auto calls = [&] {
        jpeg_create_compress(state);
        jpeg_stdio_dest(state, file.stream());
        state->image_height = image.shape[0];
        state->image_width = image.shape[1];
        state->input_components = static_cast<int>(channels_of(image.shape));
        state->in_color_space = state->input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(state);
        jpeg_set_quality(state, quality, TRUE);
        jpeg_start_compress(state, TRUE);
        while (state->next_scanline < state->image_height) {
            JSAMPROW row = jpeg_row(image, state->next_scanline);
            jpeg_write_scanlines(state, &row, 1);
        }
        jpeg_finish_compress(state);
    };
    codec.run(calls, &file);
}

}  // namespace clprim::io
