#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "io/image.hpp"

namespace clprim::io {
namespace {

constexpr std::string_view netpbm_space = " \t\r\n\v\f";

void skip_netpbm_comment(std::string_view& rest) {
    if (rest.starts_with('#'))
        rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

void skip_netpbm_space(std::string_view& rest) {
    do {
        skip_netpbm_comment(rest);
        rest.remove_prefix(std::min(rest.find_first_not_of(netpbm_space), rest.size()));
    } while (rest.starts_with('#'));
}

std::size_t take_netpbm_number(std::string_view& rest, std::string_view what) {
    skip_netpbm_space(rest);
    if (rest.empty()) fail(Status::invalid_file, "the file is truncated before ", what);
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc()) {
        fail(Status::invalid_file, "bad PGM or PPM: expected ", what, " at ",
             quote(rest.substr(0, 20)));
    }
    rest.remove_prefix(end - rest.data());
    return number;
}

void read_plain_samples(std::string_view rest, std::size_t greatest, const Array& image) {
    for (std::size_t index = 0, size = image.size(); index < size; ++index) {
        const std::size_t sample = take_netpbm_number(rest, "a sample");
        if (sample > greatest) {
            fail(Status::invalid_file, "the sample ", sample, " is above the stated maximum, ",
                 greatest);
        }
        store_integer(image.type, image.at(index), sample);
    }
}

}  // namespace

bool is_netpbm(std::string_view file) {
    if (file.size() < 4 || file[0] != 'P' || std::string_view("2356").find(file[1]) == file.npos) {
        return false;
    }
    std::string_view rest = file.substr(2);
    skip_netpbm_space(rest);
    return rest.size() < file.size() - 2 && !rest.empty() && rest[0] >= '0' && rest[0] <= '9';
}

Array parse_netpbm(std::string_view file) {
    const bool is_plain = file[1] <= '3';
    const std::size_t channels = file[1] == '3' || file[1] == '6' ? 3 : 1;
    std::string_view rest = file.substr(2);
    const std::size_t width = take_netpbm_number(rest, "the width");
    const std::size_t height = take_netpbm_number(rest, "the height");
    const std::size_t greatest = take_netpbm_number(rest, "the maximum value");
    if (greatest == 0 || greatest > 65535) {
        fail(Status::invalid_file, "the maximum value is ", greatest, ", and must be 1 to 65535");
    }
    const Type type = greatest > 255 ? Type::u16 : Type::u8;
    skip_netpbm_comment(rest);
    // One white-space byte ends the header; a Windows program writes CR LF in its place.
    const bool ends_in_two =
        rest.starts_with("\r\n") && rest.size() - 2 == height * width * channels * size_of(type);
    rest.remove_prefix(std::min<std::size_t>(ends_in_two ? 2 : 1, rest.size()));
    check_image_size(height, width, rest.size() / channels / (is_plain ? 1 : size_of(type)));

    Array image = allocate_image(type, height, width, channels);
    if (is_plain) {
        read_plain_samples(rest, greatest, image);
    } else {
        std::memcpy(image.bytes.data(), rest.data(), image.bytes.size());
        swap_byte_order(image);
    }
    return image;
}

void write_netpbm(OutputFile& file, const Array& image) {
    file.write(concat(channels_of(image.shape) == 1 ? "P5\n" : "P6\n", image.shape[1], " ",
                      image.shape[0], image.type == Type::u8 ? "\n255\n" : "\n65535\n"));
    const Array row = Array::allocate(image.type, {image.size() / image.shape[0]});
    for (std::size_t offset = 0; offset < image.bytes.size(); offset += row.bytes.size()) {
        std::memcpy(row.bytes.data(), &image.bytes[offset], row.bytes.size());
        swap_byte_order(row);
        file.write(row.bytes);
    }
}

}  // namespace clprim::io
