#pragma once

// A command is described as plain data, so that only parser.cpp needs CLI11.

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clprim::cli {

/// Scripts rely on these numbers.
enum class Exit { fine = 0, check_failed = 1, bad_input = 2, no_device = 3, undecided = 4 };

struct Parameter {
    enum class Count {
        optional,
        required,
        repeated,  ///< `--arg A --arg B`
        many,      ///< That, or `--case A B`; for a positional, all the rest.
    };

    /// "--axis", "-o,--output", or "IN" for a positional. `Arguments` knows it by the last.
    std::string names;
    /// What help calls an option's value; empty for a flag or a positional. "a|b|c" admits only
    /// those.
    std::string value;
    std::string help;
    Count count = Count::optional;
};

/// What the user gave. A malformed value throws `Status::invalid_argument`.
class Arguments {
public:
    void set(std::string name, std::vector<std::string> values);

    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
    [[nodiscard]] std::string text(std::string_view name, std::string_view fallback = "") const;
    [[nodiscard]] double real(std::string_view name, double fallback) const;
    [[nodiscard]] std::int64_t integer(
        std::string_view name, std::int64_t fallback,
        std::int64_t least = std::numeric_limits<std::int64_t>::min(),
        std::int64_t greatest = std::numeric_limits<std::int64_t>::max()) const;
    /// "3,4" or "3x4"; empty if the option is absent.
    [[nodiscard]] std::vector<std::size_t> sizes(std::string_view name) const;

    /// The command's own words, as typed.
    std::vector<std::string> words;

private:
    std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
    std::string name;
    std::string summary;
    /// One command line or more, for --help.
    std::string example;
    std::vector<Parameter> parameters;
    /// May throw; `main` prints the message and picks the exit status.
    Exit (*run)(const Arguments&);

    Command& add(const std::vector<Parameter>& more) {
        parameters.insert(parameters.end(), more.begin(), more.end());
        return *this;
    }
};

}  // namespace clprim::cli
