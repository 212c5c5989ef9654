#include "base/text.hpp"

#include <array>
#include <charconv>

namespace clprim {

void append(std::string& text, double part) {
    std::array<char, 32> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string printable(std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string safe;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7f) {
            safe += concat("\\x", hex[code / 16], hex[code % 16]);
        } else {
            safe += letter;
        }
    }
    return safe;
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 100;
    return concat('\'', printable(text.substr(0, longest)), text.size() > longest ? "...'" : "'");
}

}  // namespace clprim
