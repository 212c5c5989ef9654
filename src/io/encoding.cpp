#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace clprim::io {
namespace {

using namespace std::string_view_literals;

struct Encoding {
    std::size_t unit_size = 1;
    bool is_big_endian = false;
};

Encoding detect_encoding(std::string_view file) {
    if (file.starts_with("\xff\xfe\0\0"sv)) return {4, false};
    if (file.starts_with("\0\0\xfe\xff"sv)) return {4, true};
    if (file.starts_with("\xff\xfe")) return {2, false};
    if (file.starts_with("\xfe\xff")) return {2, true};
    // With no mark, UTF-16 shows in the zero byte of its first character.
    if (file.size() >= 2 && (file[0] == 0) != (file[1] == 0)) return {2, file[0] == 0};
    return {};
}

char32_t code_unit(std::string_view file, std::size_t offset, Encoding encoding) {
    char32_t unit = 0;
    for (std::size_t byte = 0; byte < encoding.unit_size; ++byte) {
        const std::size_t place = encoding.is_big_endian ? byte : encoding.unit_size - 1 - byte;
        unit = unit << 8 | static_cast<unsigned char>(file[offset + place]);
    }
    return unit;
}

/// Characters past the basic plane are never part of a number, and become U+FFFD.
std::string wide_to_utf8(std::string_view file, Encoding encoding) {
    if (file.size() % encoding.unit_size != 0) {
        fail(Status::invalid_file, "the UTF-", 8 * encoding.unit_size,
             " text ends in the middle of a character");
    }
    std::string text;
    const auto put = [&](char32_t byte) { text += static_cast<char>(byte); };
    for (std::size_t offset = 0; offset < file.size(); offset += encoding.unit_size) {
        char32_t code = code_unit(file, offset, encoding);
        if (code > 0xffff || (code >= 0xd800 && code <= 0xdfff)) code = 0xfffd;
        if (code < 0x80) {
            put(code);
            continue;
        }
        if (code >= 0x800) put(0xe0 | code >> 12);
        put(code >= 0x800 ? 0x80 | (code >> 6 & 0x3f) : 0xc0 | code >> 6);
        put(0x80 | (code & 0x3f));
    }
    return text;
}

std::string plain_punctuation(std::string_view text) {
    constexpr std::string_view space(&no_break_space, 1);
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> replacements{{
        {"\xef\xbb\xbf", ""},  // Joined files have a byte-order mark at each joint.
        {"\xe2\x80\x8b", ""},  // zero-width space
        {"\xe2\x88\x92", "-"},
        {"\xc2\xa0", space},
        {"\xe2\x80\xaf", space},
    }};
    std::string plain;
    while (!text.empty()) {
        std::pair step(text.substr(0, 1), text.substr(0, 1));
        for (const auto& replacement : replacements) {
            if (text.starts_with(replacement.first)) step = replacement;
        }
        // The full-width forms of + , - . / and the digits.
        const auto third = static_cast<unsigned char>(text.size() < 3 ? 0 : text[2]);
        if (text.starts_with("\xef\xbc") && third >= 0x8b && third <= 0x99) {
            step = {text.substr(0, 3), "+,-./0123456789"sv.substr(third - 0x8b, 1)};
        }
        plain += step.second;
        text.remove_prefix(step.first.size());
    }
    return plain;
}

}  // namespace

bool looks_like_text(std::string_view file) {
    constexpr char32_t dos_end_of_file = 0x1a;
    const std::string_view start = file.substr(0, 1024);
    const Encoding encoding = detect_encoding(start);
    for (std::size_t at = 0; at + encoding.unit_size <= start.size(); at += encoding.unit_size) {
        const char32_t unit = code_unit(start, at, encoding);
        if (unit < '\t' || (unit > '\r' && unit < ' ' && unit != dos_end_of_file)) return false;
    }
    return true;
}

std::string_view normalise_text(std::string_view file, std::string& storage) {
    if (const Encoding encoding = detect_encoding(file); encoding.unit_size > 1) {
        file = storage = wide_to_utf8(file, encoding);
    }
    if (std::any_of(file.begin(), file.end(), [](char byte) { return (byte & 0x80) != 0; })) {
        file = storage = plain_punctuation(file);
    }
    if (file.ends_with('\x1a')) file.remove_suffix(1);
    return file;
}

}  // namespace clprim::io
