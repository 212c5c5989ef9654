#include "io/text.hpp"

#include <algorithm>

#include "io/encoding.hpp"
#include "io/number.hpp"
#include "io/text_layout.hpp"

namespace clprim::io {
namespace {

Number parse_cell(const Line& line, std::string_view cell, bool has_decimal_comma) {
    std::string spelling(cell);
    if (has_decimal_comma) std::replace(spelling.begin(), spelling.end(), ',', '.');
    const auto number = Number::parse(spelling);
    if (!number) {
        const bool is_grouped =
            spelling.find_first_not_of("0123456789+-.,' \xff") == std::string::npos &&
            spelling.find_first_of(",' \xff", 1) != std::string::npos;
        const bool has_two_marks = std::count(spelling.begin(), spelling.end(), '.') > 1;
        spelling = cell;
        std::replace(spelling.begin(), spelling.end(), no_break_space, ' ');
        refuse_line(line, quote(spelling), " is not a number",
                    is_grouped || has_two_marks
                        ? "; use one kind of separator, and none for thousands"
                        : "");
    }
    if (has_decimal_comma && cell.find('.') != std::string_view::npos) {
        refuse_line(line, quote(cell), " has a point, and other numbers have a decimal comma");
    }
    return *number;
}

/// Calls `visit(line, cell, number)` for each value, and returns the table's shape. Every row may
/// start with the same number of empty cells.
template <typename Visit>
Shape visit_table(const TextLayout& layout, const Visit& visit) {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t margin = 0;
    std::size_t first_line = 0;
    for (Lines lines = layout.rows; const auto line = lines.next(); ++rows) {
        std::size_t empty = 0;
        std::size_t count = 0;
        for (Cells cells(line->text, layout.separator); const auto cell = cells.next();) {
            if (!cell->empty()) {
                visit(*line, *cell, parse_cell(*line, *cell, layout.has_decimal_comma));
                ++count;
            } else if (count == 0) {
                ++empty;
            } else {
                refuse_line(*line, "column ", empty + count + 1,
                            " is empty; write nan for a missing value");
            }
        }
        if (rows == 0) {
            columns = count;
            margin = empty;
            first_line = line->number;
        }
        if (count != columns) {
            refuse_line(*line, "the row has ", count, count == 1 ? " value" : " values",
                        ", and line ", first_line, " has ", columns);
        }
        if (empty != margin)
            refuse_line(*line, "the row starts in another column than line ", first_line);
    }
    if (rows == 0 || columns == 0) fail(Status::invalid_file, "there are no numbers in it");
    return {rows, columns};
}

}  // namespace

TextTable parse_text(std::string_view file, const TextOptions& options) {
    std::string storage;
    const TextLayout layout = find_layout(normalise_text(file, storage), options.decimal_mark);

    Type natural = Type::u8;
    const Shape shape = visit_table(layout, [&](const Line&, std::string_view,
                                                const Number& number) {
        const Type own = number.natural_type();
        if (natural == Type::u8 || own == Type::f64 || (natural == Type::i64 && own == Type::u64)) {
            natural = own;
        }
    });

    Array array = Array::allocate(options.type.value_or(natural), shape);
    array.is_boolean = natural == Type::u8 && array.type == Type::u8;
    std::size_t index = 0;
    visit_table(layout, [&](const Line& line, std::string_view cell, const Number& number) {
        if (!options.type && natural == Type::f64 && number.is_inexact_in_f64()) {
            refuse_line(line, "the integer ", quote(cell),
                        " is too large to stay exact; to round it, write it with a decimal mark");
        }
        if (!number.store(array.type, array.at(index++))) {
            refuse_line(line, quote(cell), " does not fit in ", array.type);
        }
    });
    return {array, layout.doubt};
}

}  // namespace clprim::io
