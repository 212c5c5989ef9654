#pragma once

#include "base/text.hpp"
#include "io/lines.hpp"
#include "io/text.hpp"

namespace clprim::io {

/// How a table is written: where its numbers start, what separates them, and their decimal mark.
struct TextLayout {
    Lines rows;
    char separator = ' ';
    bool has_decimal_comma = false;
    std::string doubt;
};

TextLayout find_layout(std::string_view text, DecimalMark mark);

template <typename... Parts>
[[noreturn]] void refuse_line(const Line& line, const Parts&... parts) {
    fail(Status::invalid_file, "line ", line.number, ": ", parts...);
}

}  // namespace clprim::io
