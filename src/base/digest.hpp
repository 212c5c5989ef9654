#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clprim {

/// 64-bit FNV-1a, as 16 hexadecimal digits. It detects accidents, not forgery. Saved records hold
/// these digests, so the function must never change.
inline std::string digest(std::span<const std::byte> bytes) {
    std::uint64_t state = 0xcbf29ce484222325;
    for (const std::byte byte : bytes) {
        state = (state ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
    }
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[state >> shift & 15];
    return digits;
}

inline std::string digest(std::string_view text) { return digest(std::as_bytes(std::span(text))); }

}  // namespace clprim
