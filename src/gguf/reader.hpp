#pragma once

#include <clprim/gguf.hpp>
#include <cstring>

#include "base/text.hpp"

namespace clprim {

/// Walks the fields of a GGUF file, checking every length against the bytes that are left.
/// Its errors do not name the file.
class GgufReader {
public:
    explicit GgufReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

    // `what` names the field in an error.
    template <typename Number>
    Number number(std::string_view what) {
        Number field;
        std::memcpy(&field, take(1, sizeof field, what).data(), sizeof field);
        return field;
    }
    std::string_view string(std::string_view what);
    MetadataType type(std::string_view key);
    Metadata value(std::string_view key, MetadataType type);

private:
    std::span<const std::byte> take(std::uint64_t count, std::size_t size, std::string_view what);
    void skip_values(std::string_view key, MetadataType type, std::uint64_t count, int depth);

    std::span<const std::byte> rest_;
};

/// One file's worth of a model.
struct GgufPart {
    std::vector<Metadata> metadata;
    std::vector<Tensor> tensors;
};

GgufPart parse_gguf(std::span<const std::byte> bytes);

/// The element type of a metadata number; none for the other types.
std::optional<Type> numeric_type(MetadataType type);

/// The value of `key`, which must be a whole number from 0 up where it is present.
std::optional<std::uint64_t> find_count(const GgufPart& part, std::string_view key);

}  // namespace clprim
