#include "io/lines.hpp"

#include <algorithm>

#include "io/encoding.hpp"

namespace clprim::io {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

bool is_padding(char letter) { return is_blank(letter) || letter == no_break_space; }

std::string_view strip_padding(std::string_view text) {
    while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
    return text;
}

/// A spreadsheet's #N/A or #DIV/0! is a missing value, which must not vanish as a comment.
bool is_comment(std::string_view line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t,;"));
    return word.starts_with('#') && word != "#N/A" && !word.ends_with('!') && !word.ends_with('?');
}

bool holds_nothing(std::string_view line) {
    return std::all_of(line.begin(), line.end(), [](char letter) {
        return is_padding(letter) || letter == ',' || letter == ';' || letter == '"' ||
               letter == '\f';
    });
}

}  // namespace

std::optional<Line> Lines::next() {
    std::size_t empty_row = 0;
    while (!rest_.empty()) {
        const auto* end = std::find_if(rest_.data(), rest_.data() + rest_.size(), [](char letter) {
            return letter == '\n' || letter == '\r';
        });
        std::string_view line = rest_.substr(0, end - rest_.data());
        rest_.remove_prefix(line.size());
        if (rest_.starts_with('\r')) rest_.remove_prefix(1);
        if (rest_.starts_with('\n')) rest_.remove_prefix(1);
        ++number_;
        if (is_comment(strip_padding(line))) continue;
        line = line.substr(0, line.find(" # "));
        if (!holds_nothing(line)) return Line{line, number_, empty_row};
        if (line.find_first_of(",;\t\"") != std::string_view::npos) empty_row = number_;
    }
    return std::nullopt;
}

Cells::Cells(std::string_view line, char separator) : rest_(line), separator_(separator) {
    while (!rest_.empty() && (rest_.back() == separator || is_padding(rest_.back()))) {
        rest_.remove_suffix(1);
    }
}

std::optional<std::string_view> Cells::next() {
    if (separator_ == ' ') rest_ = strip_padding(rest_);
    if (rest_.empty()) return std::nullopt;
    std::size_t length = 0;
    for (bool is_quoted = false; length < rest_.size(); ++length) {
        const char letter = rest_[length];
        if (letter == '"') is_quoted = !is_quoted;
        if (!is_quoted && (separator_ == ' ' ? is_blank(letter) : letter == separator_)) break;
    }
    std::string_view cell = strip_padding(rest_.substr(0, length));
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
        cell = strip_padding(cell.substr(1, cell.size() - 2));
    }
    return cell;
}

}  // namespace clprim::io
