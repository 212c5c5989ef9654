#pragma once

#include <optional>
#include <string_view>

#include "io/array.hpp"

namespace clprim::io {

enum class DecimalMark { unknown, point, comma };

struct TextOptions {
    /// By default i64 (u64 if it must be) for integers, bool for true and false, and else f64.
    std::optional<Type> type;
    DecimalMark decimal_mark = DecimalMark::unknown;
};

struct TextTable {
    /// Rows x columns.
    Array array;
    /// Tells of another possible reading of the text; empty if there is none.
    std::string doubt;
};

TextTable parse_text(std::string_view file, const TextOptions& options = {});

}  // namespace clprim::io
