#include "base/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace clprim {
namespace {

/// Levenshtein's distance, blind to letter case. Only the start of a very long name counts.
std::size_t edit_distance(std::string_view first, std::string_view second) {
    constexpr std::size_t compared = 128;
    const std::string from = to_lower(first.substr(0, compared));
    const std::string to = to_lower(second.substr(0, compared));
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string suggest_names(std::string_view wanted, std::span<const std::string_view> names) {
    std::vector<std::pair<std::size_t, std::size_t>> ranked;
    ranked.reserve(names.size());
    for (const std::string_view name : names) {
        ranked.emplace_back(edit_distance(wanted, name), ranked.size());
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min<std::size_t>(ranked.size(), 3));

    std::string text;
    const char* lead = ranked.size() == 1 ? "; the nearest is " : "; the nearest are ";
    for (const auto& [distance, index] : ranked) {
        text += concat(std::exchange(lead, ", "), quote(names[index]));
    }
    return text;
}

}  // namespace clprim
