#include <png.h>

#include <array>
#include <cstring>
#include <new>

#include "base/text.hpp"
#include "io/image.hpp"

namespace clprim::io {
namespace {

/// libpng's state for one file, read or written.
class PngCodec {
public:
    explicit PngCodec(bool is_writing) : is_writing_(is_writing) {
        const auto create = is_writing ? png_create_write_struct : png_create_read_struct;
        png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
        if (png == nullptr) throw std::bad_alloc();
        info = png_create_info_struct(png);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    ~PngCodec() {
        is_writing_ ? png_destroy_write_struct(&png, &info)
                    : png_destroy_read_struct(&png, &info, nullptr);
    }

    template <typename Calls>
    void run(const Calls& calls, OutputFile* file = nullptr) {
        if (completes(landing_, calls)) return;
        if (file != nullptr) file->flush();
        fail(Status::invalid_file, "bad PNG: ", printable(message_.data()));
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    [[noreturn]] static void on_error(png_structp failed, png_const_charp message) {
        auto& codec = *static_cast<PngCodec*>(png_get_error_ptr(failed));
        std::string_view(message).copy(codec.message_.data(), codec.message_.size() - 1);
        std::longjmp(codec.landing_, 1);
    }

    bool is_writing_;
    std::jmp_buf landing_{};
    std::array<char, 256> message_{};
};

void read_png_bytes(png_structp png, png_bytep bytes, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > rest.size()) png_error(png, "the file is truncated");
    std::memcpy(bytes, rest.data(), size);
    rest.remove_prefix(size);
}

png_bytep png_row(const Array& image, std::size_t row) {
    return reinterpret_cast<png_bytep>(&image.bytes[image.bytes.size() / image.shape[0] * row]);
}

}  // namespace

Array parse_png(std::string_view file) {
    PngCodec codec(false);
    png_structp png = codec.png;
    png_infop info = codec.info;
    const std::uint64_t size = file.size();
    codec.run([&] {
        png_set_read_fn(png, &file, read_png_bytes);
        // Only pixels matter, so text and colour profiles are not even inflated.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png, info);
    });
    constexpr std::uint64_t best_deflate_ratio = 1032;
    const std::size_t height = png_get_image_height(png, info);
    const std::size_t width = png_get_image_width(png, info);
    const int pixel_bits = png_get_channels(png, info) * png_get_bit_depth(png, info);
    check_image_size(height, width, size * best_deflate_ratio * 8 / pixel_bits);

    int passes = 0;
    codec.run([&] {
        if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
            png_set_palette_to_rgb(png);
        } else if (png_get_bit_depth(png, info) < 8) {
            png_set_expand_gray_1_2_4_to_8(png);
        }
        png_set_swap(png);
        passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
    });
    Array image = allocate_image(png_get_bit_depth(png, info) == 16 ? Type::u16 : Type::u8, height,
                                 width, png_get_channels(png, info));
    codec.run([&] {
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t row = 0; row < height; ++row)
                png_read_row(png, png_row(image, row), nullptr);
        }
    });
    return image;
}

void write_png(OutputFile& file, const Array& image) {
    constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const int colour_type = colour_types.at(channels_of(image.shape) - 1);
    PngCodec codec(true);
    const auto calls = [&] {
        png_init_io(codec.png, file.stream());
        png_set_IHDR(codec.png, codec.info, image.shape[1], image.shape[0],
                     image.type == Type::u16 ? 16 : 8, colour_type, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(codec.png, codec.info);
        png_set_swap(codec.png);
        for (std::size_t row = 0; row < image.shape[0]; ++row)
            png_write_row(codec.png, png_row(image, row));
        png_write_end(codec.png, nullptr);
    };
    codec.run(calls, &file);
}

}  // namespace clprim::io
