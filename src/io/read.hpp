#pragma once

#include <filesystem>

#include "io/array.hpp"
#include "io/text.hpp"

namespace clprim::io {

/// The bytes of a file, mapped; or of a pipe or "-" (standard input), read to the end.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    /// As messages show it.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string_view contents() const { return contents_; }

    /// Whether `read` takes it as text. The contents decide, never the ending.
    [[nodiscard]] bool is_text() const;
    /// Text comes back as rows x columns, with any doubt about it. An error names the file.
    [[nodiscard]] TextTable read(const TextOptions& options = {}) const;

private:
    std::string name_;
    std::string_view contents_;
    std::shared_ptr<const void> owner_;
};

/// A .npy file, an image or text.
inline Array read_array(const std::filesystem::path& path) { return InputFile(path).read().array; }

}  // namespace clprim::io
