#include "io/image.hpp"

#include <cmath>

#include "base/text.hpp"

namespace clprim::io {

void check_image_size(std::size_t height, std::size_t width, std::uint64_t most_held) {
    const std::uint64_t pixels = std::uint64_t{height} * width;
    if (height > longest_image_side || width > longest_image_side || pixels > most_image_pixels) {
        fail(Status::invalid_file, "the image is ", width, " x ", height, ", and the limits are ",
             longest_image_side, " a side and ", most_image_pixels, " pixels");
    }
    if (pixels > most_held) {
        fail(Status::invalid_file, "the file is truncated: it is too short for ", width, " x ",
             height, " pixels");
    }
}

Array allocate_image(Type type, std::size_t height, std::size_t width, std::size_t channels) {
    return Array::allocate(type,
                           channels == 1 ? Shape{height, width} : Shape{height, width, channels});
}

std::size_t channels_of(const Shape& shape) { return shape.size() == 3 ? shape[2] : 1; }

Array to_pixels(const Array& array, bool is_deep) {
    if (array.type == Type::u8 || array.type == Type::u16) return array;
    const ValueRange range = value_range(array);
    require(!std::isnan(range.least), "an image cannot hold NaN; write .npy instead");
    require(range.least >= -0.5 && range.greatest < 65535.5, "the values run from ", range.least,
            " to ", range.greatest, ", and an image holds 0 to 65535; write .npy instead");
    return convert(array, is_deep || range.greatest >= 255.5 ? Type::u16 : Type::u8);
}

}  // namespace clprim::io
