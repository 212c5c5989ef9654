#pragma once

#include <condition_variable>
#include <cstddef>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace clprim::cli {

/// To standard output, at once. Throws if it cannot be written.
void print(std::string_view text);
/// A line on standard error, after "clprim: ".
void note(std::string_view message);

/// Aligned columns. Control characters in a cell are escaped.
class Table {
public:
    /// A heading that starts with '>' aligns its column to the right.
    explicit Table(std::vector<std::string> headings);
    void add_row(std::vector<std::string> cells);
    [[nodiscard]] std::string text() const;

private:
    std::vector<bool> is_right_aligned_;
    std::vector<std::vector<std::string>> rows_;
};

/// "1.5 MiB"
std::string format_bytes(std::uint64_t bytes);

/// While it lives, and if the work takes over a second, one line on a terminal's standard error
/// says what is going on and for how long. `print` and `note` may be called meanwhile.
class Progress {
public:
    /// With `steps`, the line also counts the calls of `step`.
    explicit Progress(std::string_view activity, std::size_t steps = 0);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// Announces the next step.
    void step(std::string_view activity);

private:
    void keep_showing();

    std::string activity_;
    std::size_t steps_;
    std::size_t started_ = 0;
    bool is_finished_ = false;
    std::condition_variable finished_;
    std::thread ticker_;
};

}  // namespace clprim::cli
