#include <algorithm>
#include <array>
#include <utility>

#include "base/numbers.hpp"
#include "gguf/reader.hpp"

namespace clprim {
namespace {

[[noreturn]] void refuse_metadata(const Metadata& value, std::string_view wanted) {
    fail(Status::invalid_argument, "metadata ", quote(value.key()), " is of type ",
         name_of(value.type()), ", not ", wanted);
}

Type integer_type(const Metadata& value) {
    const auto type = numeric_type(value.type());
    if (!type || !is_integer(*type)) refuse_metadata(value, "an integer");
    return *type;
}

}  // namespace

std::string_view name_of(MetadataType type) {
    constexpr std::array<std::string_view, 13> names{"u8",  "i8",  "u16",  "i16",    "u32",
                                                     "i32", "f32", "bool", "string", "array",
                                                     "u64", "i64", "f64"};
    const auto index = static_cast<std::size_t>(type);
    require(index < names.size(), "type ", index, " is not a metadata type");
    return names[index];
}

std::optional<Type> numeric_type(MetadataType type) { return type_named(name_of(type)); }

bool Metadata::as_bool() const {
    if (type_ != MetadataType::boolean) refuse_metadata(*this, "bool");
    return bytes_[0] != std::byte{0};
}

std::int64_t Metadata::as_signed() const {
    const Type type = integer_type(*this);
    const std::uint64_t bits = load_integer(type, bytes_.data());
    require(is_signed(type) || std::in_range<std::int64_t>(bits), "metadata ", quote(key_), " is ",
            bits, ", too large for a signed integer");
    return static_cast<std::int64_t>(bits);
}

std::uint64_t Metadata::as_unsigned() const {
    const Type type = integer_type(*this);
    require(is_unsigned(type) || as_signed() >= 0, "metadata ", quote(key_), " is negative");
    return load_integer(type, bytes_.data());
}

double Metadata::as_real() const {
    const auto type = numeric_type(type_);
    if (!type) refuse_metadata(*this, "a number");
    return load_real(*type, bytes_.data());
}

std::string_view Metadata::as_string() const {
    if (type_ != MetadataType::string) refuse_metadata(*this, "string");
    return GgufReader(bytes_).string(key_);
}

std::size_t Metadata::size() const {
    if (type_ != MetadataType::array) refuse_metadata(*this, "array");
    GgufReader reader(bytes_);
    reader.type(key_);
    return reader.number<std::uint64_t>(key_);
}

std::vector<Metadata> Metadata::elements(std::size_t limit) const {
    const std::size_t count = std::min(size(), limit);
    GgufReader reader(bytes_);
    const MetadataType type = reader.type(key_);
    reader.number<std::uint64_t>(key_);
    std::vector<Metadata> values;
    values.reserve(count);
    while (values.size() < count) values.push_back(reader.value(key_, type));
    return values;
}

}  // namespace clprim
