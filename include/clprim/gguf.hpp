#pragma once

#include <clprim/export.h>

#include <clprim/error.hpp>
#include <clprim/tensor.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace clprim {

/// The types of GGUF metadata, numbered as in the file.
enum class MetadataType : std::uint32_t {
    u8,
    i8,
    u16,
    i16,
    u32,
    i32,
    f32,
    boolean,
    string,
    array,
    u64,
    i64,
    f64,
};

CLPRIM_API std::string_view name_of(MetadataType type);

/// One metadata value: a view into a `Model`, valid as long as it is. Asking for a type that
/// cannot hold the value throws `Status::invalid_argument`.
class CLPRIM_API Metadata {
public:
    /// An array's elements have the array's key.
    [[nodiscard]] std::string_view key() const { return key_; }
    [[nodiscard]] MetadataType type() const { return type_; }

    [[nodiscard]] bool as_bool() const;
    /// An integer of any width.
    [[nodiscard]] std::int64_t as_signed() const;
    [[nodiscard]] std::uint64_t as_unsigned() const;
    /// A float or an integer.
    [[nodiscard]] double as_real() const;
    [[nodiscard]] std::string_view as_string() const;

    /// An array's length, and its first `limit` elements.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<Metadata> elements(
        std::size_t limit = std::numeric_limits<std::size_t>::max()) const;

private:
    friend class GgufReader;
    Metadata(std::string_view key, MetadataType type, std::span<const std::byte> bytes)
        : key_(key), type_(type), bytes_(bytes) {}

    std::string_view key_;
    MetadataType type_;
    std::span<const std::byte> bytes_;
};

/// A GGUF model, version 2 or 3. Files are mapped, so tensor data is read only when it is used.
/// Copies share the mapping, and any number of threads may use one.
class CLPRIM_API Model {
public:
    /// Any part of a split model opens the whole. A bad file throws `Status::invalid_file`.
    explicit Model(const std::filesystem::path& path);
    /// A whole model in the caller's memory, which must outlive it.
    explicit Model(std::span<const std::byte> bytes);

    /// In file order. Their data lives as long as the model or a copy of it.
    [[nodiscard]] std::span<const Tensor> tensors() const;
    /// Throws `Status::invalid_argument`, with the nearest names, if there is no such tensor.
    [[nodiscard]] const Tensor& tensor(std::string_view name) const;
    /// Null if there is no such tensor.
    [[nodiscard]] const Tensor* find_tensor(std::string_view name) const;

    /// The same three for metadata.
    [[nodiscard]] std::span<const Metadata> metadata() const;
    [[nodiscard]] const Metadata& metadata(std::string_view key) const;
    [[nodiscard]] const Metadata* find_metadata(std::string_view key) const;

private:
    struct Contents;
    std::shared_ptr<const Contents> contents_;
};

}  // namespace clprim
