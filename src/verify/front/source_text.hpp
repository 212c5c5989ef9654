#pragma once

#include <map>
#include <string_view>

#include "verify/result.hpp"

namespace clprim::verify {

/// Source files by the names and line numbers that Clang gives them, which `#line` can change.
class SourceText {
public:
    void add(const std::string& name, std::string_view text);

    [[nodiscard]] std::optional<std::string> line(const std::string& file, unsigned number) const;

    struct Debt {
        Place place;
        std::string phrase;
    };
    /// The comments that admit to unfinished work.
    [[nodiscard]] const std::vector<Debt>& debts() const { return debts_; }

private:
    void note_debt(std::string_view comment, const Place& place);

    std::map<std::pair<std::string, unsigned>, std::string> lines_;
    std::vector<Debt> debts_;
};

}  // namespace clprim::verify
