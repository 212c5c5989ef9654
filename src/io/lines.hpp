#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace clprim::io {

struct Line {
    std::string_view text;
    std::size_t number;
    /// The nearest line of empty cells between this line and the one before, or 0.
    std::size_t empty_row = 0;
};

/// The lines that hold something: not blank, not separators alone, and not a # comment.
/// A line ends in LF, CR LF or CR.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}
    std::optional<Line> next();

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

/// The cells of a line, without their padding and quotation marks. The separator ' ' stands for
/// any run of white space. Empty cells at the end of the line are left out.
class Cells {
public:
    Cells(std::string_view line, char separator);
    std::optional<std::string_view> next();

private:
    std::string_view rest_;
    char separator_;
};

}  // namespace clprim::io
