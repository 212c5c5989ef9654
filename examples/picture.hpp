#pragma once
// PNG files as 8-bit pixels, through libpng.

#include <png.h>

#include <clprim/shape.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

struct Picture {
    /// Height, width, and 1 or 3 channels.
    clprim::Shape shape;
    std::vector<std::uint8_t> pixels;
};

/// `format` is PNG_FORMAT_GRAY or PNG_FORMAT_RGB. What is transparent becomes white.
inline Picture read_png(const std::string& path, png_uint_32 format) {
    png_image file{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&file, path.c_str()) != 0) {
        file.format = format;
        const clprim::Shape shape{file.height, file.width, PNG_IMAGE_SAMPLE_CHANNELS(format)};
        std::vector<std::uint8_t> pixels(shape.elements(), 255);
        if (png_image_finish_read(&file, nullptr, pixels.data(), 0, nullptr) != 0) {
            return {shape, std::move(pixels)};
        }
    }
    throw std::runtime_error("cannot read " + path + ": " + file.message);
}

inline void write_png(const std::string& path, const Picture& picture) {
    png_image file{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(picture.shape[1]),
                   .height = static_cast<png_uint_32>(picture.shape[0]),
                   .format = picture.shape[2] == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB};
    if (png_image_write_to_file(&file, path.c_str(), 0, picture.pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error("cannot write " + path + ": " + file.message);
    }
}
