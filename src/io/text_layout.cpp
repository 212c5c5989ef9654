#include "io/text_layout.hpp"

#include <algorithm>
#include <array>

#include "io/number.hpp"

namespace clprim::io {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool all_digits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

std::string_view without_sign(std::string_view cell) {
    return cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
}

/// Meant as a value, though perhaps a mistyped or missing one.
bool resembles_number(std::string_view word) {
    constexpr std::array<std::string_view, 6> missing{"na", "n/a", "null", "none", "-", "?"};
    const std::size_t start = word.find_first_not_of("+-.,([$");
    return (start != std::string_view::npos && is_digit(word[start])) || word.starts_with('#') ||
           Number::parse(word).has_value() ||
           std::find(missing.begin(), missing.end(), to_lower(word)) != missing.end();
}

/// The words of a line, whatever its separator turns out to be.
struct WordCounts {
    std::size_t values = 0;
    std::size_t others = 0;
};

WordCounts count_words(std::string_view line) {
    WordCounts counts;
    while (!line.empty()) {
        const std::string_view word = line.substr(0, line.find_first_of(" \t,;\"\xff"));
        if (!word.empty()) ++(resembles_number(word) ? counts.values : counts.others);
        line.remove_prefix(std::min(word.size() + 1, line.size()));
    }
    return counts;
}

/// The lines from the first whose words are `wanted`, if there is one.
template <typename Predicate>
std::optional<Lines> skip_to(Lines lines, const Predicate& wanted) {
    for (Lines from = lines; const auto line = lines.next(); from = lines) {
        if (wanted(count_words(line->text))) return from;
    }
    return std::nullopt;
}

/// What stands between the values, outside quotation marks.
struct Punctuation {
    bool semicolon = false;
    bool tab = false;
    bool comma = false;
    /// Between two values with no other mark.
    bool space = false;
    /// Next to white space or the end of a line, where no decimal mark can be.
    bool loose_comma = false;

    void survey(std::string_view line) {
        const auto is_in_value = [](char letter) {
            return letter != ' ' && letter != '\t' && letter != ',' && letter != ';';
        };
        bool is_quoted = false;
        char last_mark = ',';
        for (std::size_t index = 0; index < line.size(); ++index) {
            const char letter = line[index];
            const char next = index + 1 < line.size() ? line[index + 1] : ' ';
            if (letter == '"') is_quoted = !is_quoted;
            if (letter != ' ') last_mark = letter;
            if (is_quoted) continue;
            semicolon = semicolon || letter == ';';
            tab = tab || (letter == '\t' && is_in_value(next));
            comma = comma || letter == ',';
            space = space || (letter == ' ' && is_in_value(last_mark) && is_in_value(next));
            loose_comma = loose_comma || (letter == ',' && !is_digit(next));
        }
    }
};

char find_separator(Lines rows, DecimalMark mark) {
    Punctuation found;
    while (const auto line = rows.next()) found.survey(line->text);
    if (found.semicolon) return ';';
    const bool may_be_decimal = !found.loose_comma && (found.tab || found.space);
    const bool is_decimal =
        mark == DecimalMark::unknown ? may_be_decimal : mark == DecimalMark::comma;
    if (found.comma && !is_decimal) return ',';
    return found.tab && !found.space ? '\t' : ' ';
}

/// 1,234 could be a thousand and more; 0,234 and 1,23 and 1234,567 could not.
bool could_group_thousands(std::string_view cell, char mark) {
    const std::string_view digits = without_sign(cell);
    const std::size_t place = digits.find(mark);
    return place >= 1 && place <= 3 && digits.size() == place + 4 && digits[0] != '0';
}

bool find_decimal_comma(Lines rows, char separator) {
    std::optional<Line> first_line;
    std::string_view first_cell;
    // Semicolons are the custom of places that write decimal commas.
    bool is_certain = separator == ';';
    while (const auto line = rows.next()) {
        if (line->text.find(',') == std::string_view::npos) continue;
        for (Cells cells(line->text, separator); const auto cell = cells.next();) {
            if (cell->find(',') == std::string_view::npos) continue;
            if (is_certain || !could_group_thousands(*cell, ',')) return true;
            if (first_line) continue;
            first_line = line;
            first_cell = *cell;
        }
    }
    if (!first_line) return false;
    refuse_line(
        *first_line, "the comma in ", quote(first_cell),
        " may mark decimals or thousands; give --decimal comma, or remove thousands separators");
}

/// Between semicolons, 6.000 may be six thousand. It is read as six if every number has a point.
std::string doubt_of_points(Lines rows) {
    std::optional<Line> first_line;
    std::string_view first_cell;
    bool has_integers = false;
    while (const auto line = rows.next()) {
        for (Cells cells(line->text, ';'); const auto cell = cells.next();) {
            if (cell->find('.') == std::string_view::npos) {
                has_integers = has_integers || !cell->empty();
            } else if (!could_group_thousands(*cell, '.')) {
                return {};
            } else if (!first_line) {
                first_line = line;
                first_cell = *cell;
            }
        }
    }
    if (!first_line) return {};
    if (!has_integers)
        return concat("the point in ", quote(first_cell), " is read as a decimal point");
    refuse_line(
        *first_line, "the point in ", quote(first_cell),
        " may mark decimals or thousands; give --decimal point, or remove thousands separators");
}

/// "1,5" on every line is two columns of integers, or one with a decimal comma. It is read as two
/// unless a number is written as no integer would be.
std::string doubt_of_two_columns(Lines rows) {
    std::optional<Line> first;
    std::optional<Line> odd;
    while (const auto line = rows.next()) {
        const std::string_view digits = without_sign(line->text);
        const std::size_t comma = digits.find(',');
        if (!all_digits(digits.substr(0, comma))) return {};
        if (comma == std::string_view::npos) continue;
        const std::string_view fraction = digits.substr(comma + 1);
        if (!all_digits(fraction)) return {};
        if (!first) first = line;
        if (line->text.starts_with("-0,") || (fraction.size() > 1 && fraction[0] == '0'))
            odd = line;
    }
    if (odd) {
        refuse_line(*odd, quote(odd->text),
                    " may be one number or two; give --decimal comma or --decimal point");
    }
    if (!first) return {};
    return concat(quote(first->text),
                  " is read as two columns; for one number give --decimal comma");
}

/// A line above the numbers is a title or a header, unless it could be a row with a mistake in it.
void check_heading(const Line& line, char separator, std::size_t columns) {
    std::size_t count = 0;
    std::size_t numbers = 0;
    std::string_view word;
    for (Cells cells(line.text, separator); const auto cell = cells.next();) {
        if (cell->empty()) continue;
        ++count;
        if (count_words(*cell).others == 0) {
            ++numbers;
        } else if (word.empty()) {
            word = *cell;
        }
    }
    if (numbers == 0 || (count != columns && 2 * numbers <= count)) return;
    refuse_line(line, quote(word),
                " is not a number; if the line is a title or header, start it with #");
}

/// Spreadsheets write a blank row so, and pandas a row of missing values.
std::string doubt_of_empty_rows(Lines rows) {
    rows.next();
    while (const auto line = rows.next()) {
        if (line->empty_row == 0) continue;
        return concat("line ", line->empty_row,
                      " has only empty cells and is skipped; write nan for a missing value");
    }
    return {};
}

std::size_t count_cells(const Line& line, char separator) {
    std::size_t count = 0;
    for (Cells cells(line.text, separator); const auto cell = cells.next();) {
        if (!cell->empty()) ++count;
    }
    return count;
}

void add_doubt(TextLayout& layout, const std::string& doubt) {
    layout.doubt += concat(layout.doubt.empty() || doubt.empty() ? "" : "; and ", doubt);
}

}  // namespace

TextLayout find_layout(std::string_view text, DecimalMark mark) {
    const Lines all(text);
    const auto rows = skip_to(all, [](WordCounts words) { return words.others == 0; });
    // With no row of numbers, reading starts where its error will say the most.
    const auto has_value = [](WordCounts words) { return words.values != 0; };
    TextLayout layout{.rows = rows ? *rows : skip_to(all, has_value).value_or(all)};
    layout.separator = find_separator(layout.rows, mark);
    layout.has_decimal_comma = mark == DecimalMark::comma;
    if (!rows) return layout;

    if (mark == DecimalMark::unknown)
        layout.has_decimal_comma = find_decimal_comma(*rows, layout.separator);

    const Line first_row = *Lines(*rows).next();
    const std::size_t columns = count_cells(first_row, layout.separator);
    Lines headings = all;
    std::size_t heading_count = 0;
    bool has_header = false;
    for (Line line = *headings.next(); line.number < first_row.number; line = *headings.next()) {
        check_heading(line, layout.separator, columns);
        has_header = count_cells(line, layout.separator) == columns;
        // Under a header, a lone word could be a first row that is no number.
        const bool may_be_row = heading_count++ > 0 && has_header && columns == 1;
        if (layout.doubt.empty() && (may_be_row || has_value(count_words(line.text)))) {
            layout.doubt =
                concat("line ", line.number, ", ", quote(line.text), ", is skipped as a title");
        }
    }
    if (mark == DecimalMark::unknown) {
        if (layout.separator == ',' && (!has_header || columns != 2))
            add_doubt(layout, doubt_of_two_columns(*rows));
        if (layout.separator == ';' && !layout.has_decimal_comma)
            add_doubt(layout, doubt_of_points(*rows));
    }
    add_doubt(layout, doubt_of_empty_rows(*rows));
    return layout;
}

}  // namespace clprim::io
