#pragma once

#include <clprim/export.h>
#include <clprim/type.hpp>

#include <array>
#include <compare>
#include <cstddef>
#include <span>
#include <type_traits>

namespace clprim {

/// One value that a call copies: a number, or the caller's own struct.
class CLPRIM_API Scalar {
public:
    static constexpr std::size_t max_size = 64;

    template <typename Number>
        requires std::is_arithmetic_v<Number>
    Scalar(Number value) : Scalar(type_of<Number>(), &value, sizeof value) {}

    Scalar(Type type, const void* bytes, std::size_t size);

    template <typename Record>
        requires std::is_trivially_copyable_v<Record>
    static Scalar record(const Record& value) {
        return {Type::record, &value, sizeof value};
    }

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }

    /// Compares bits, not values.
    auto operator<=>(const Scalar&) const = default;

private:
    Type type_;
    std::size_t size_;
    std::array<std::byte, max_size> bytes_{};
};

}  // namespace clprim
