#include "io/number.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace clprim::io {
namespace {

/// None unless all of `digits` is a number. One that is too small to hold becomes 0.
template <typename Real>
std::optional<Real> parse_magnitude(std::string_view digits) {
    Real value = 0;
    const char* last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, value);
    if (end != last || error == std::errc::invalid_argument) return std::nullopt;
    const bool is_tiny = digits.find('-') != std::string_view::npos || digits.starts_with("0.0");
    if (error != std::errc() && !is_tiny) return std::nullopt;
    return value;
}

template <typename Real>
void append_real(std::string& text, Real value) {
    if (std::isnan(value)) return append(text, "nan");
    // Neither -0 nor a long run of digits may look like an integer.
    if (value == 0 && std::signbit(value)) return append(text, "-0.0");
    std::array<char, 32> digits{};
    char* first = digits.data();
    char* last = first + digits.size();
    const auto written = std::abs(value) < Real(1e16)
                             ? std::to_chars(first, last, value)
                             : std::to_chars(first, last, value, std::chars_format::scientific);
    text.append(first, written.ptr);
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
    Number number;
    if (text.size() == 4 || text.size() == 5) {
        if (const std::string word = to_lower(text); word == "true" || word == "false") {
            number = *parse(word == "true" ? "1" : "0");
            number.kind_ = Kind::boolean;
            return number;
        }
    }
    number.is_negative_ = text.starts_with('-');
    if (number.is_negative_ || text.starts_with('+')) text.remove_prefix(1);
    if (text.empty() || text.starts_with('-')) return std::nullopt;

    const auto real = parse_magnitude<double>(text);
    if (!real) return std::nullopt;
    const float single =
        parse_magnitude<float>(text).value_or(std::numeric_limits<float>::infinity());
    number.real_ = number.is_negative_ ? -*real : *real;
    number.single_ = number.is_negative_ ? -single : single;

    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number.magnitude_);
    if (end == last) {
        const bool fits =
            error == std::errc() && (!number.is_negative_ || number.magnitude_ <= 1ULL << 63);
        number.kind_ = fits ? Kind::integer : Kind::huge_integer;
    }
    return number;
}

Type Number::natural_type() const {
    if (kind_ == Kind::boolean) return Type::u8;
    if (kind_ != Kind::integer) return Type::f64;
    return is_negative_ || std::in_range<std::int64_t>(magnitude_) ? Type::i64 : Type::u64;
}

bool Number::is_inexact_in_f64() const {
    if (kind_ != Kind::integer) return kind_ == Kind::huge_integer;
    const int span = 64 - std::countl_zero(magnitude_) - std::countr_zero(magnitude_);
    return span > std::numeric_limits<double>::digits;
}

bool Number::store_whole(Type type, void* element) const {
    std::uint64_t magnitude = magnitude_;
    if (kind_ == Kind::huge_integer) return false;
    if (kind_ == Kind::real) {
        if (real_ != std::floor(real_) || std::abs(real_) >= 0x1p64) return false;
        magnitude = static_cast<std::uint64_t>(std::abs(real_));
    }
    const std::uint64_t greatest = ~0ULL >> (64 - 8 * size_of(type) + (is_signed(type) ? 1 : 0));
    const std::uint64_t most_negative = is_signed(type) ? greatest + 1 : 0;
    if (magnitude > (is_negative_ ? most_negative : greatest)) return false;
    store_integer(type, element, is_negative_ ? 0 - magnitude : magnitude);
    return true;
}

bool Number::store(Type type, void* element) const {
    if (is_integer(type)) return store_whole(type, element);
    store_real(type, element, type == Type::f64 ? real_ : single_);
    return std::isinf(real_) || !std::isinf(load_real(type, element));
}

void append_number(std::string& text, Type type, const std::byte* element) {
    if (is_unsigned(type)) return append(text, load_integer(type, element));
    if (is_signed(type))
        return append(text, static_cast<std::int64_t>(load_integer(type, element)));
    const double value = load_real(type, element);
    return type == Type::f64 ? append_real(text, value)
                             : append_real(text, static_cast<float>(value));
}

}  // namespace clprim::io
