#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>

#include "base/system.hpp"
#include "base/text.hpp"

namespace clprim::cli {
namespace {

/// Guards the terminal, and the state of every `Progress`.
std::mutex console_mutex;
std::size_t progress_width = 0;

/// Without escape sequences, which not every Windows console takes.
void show_progress(const std::string& line) {
    if (progress_width == 0 && line.empty()) return;
    std::fputs(concat('\r', std::string(progress_width, ' '), '\r', line).c_str(), stderr);
    progress_width = line.size();
}

/// Characters, not bytes, of UTF-8.
std::size_t display_width(std::string_view text) {
    return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void print(std::string_view text) {
    const std::lock_guard lock(console_mutex);
    show_progress("");
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        fail_on_file("write", "standard output");
    }
}

void note(std::string_view message) {
    const std::lock_guard lock(console_mutex);
    show_progress("");
    std::fputs(concat("clprim: ", message, message.ends_with('\n') ? "" : "\n").c_str(), stderr);
}

Table::Table(std::vector<std::string> headings) {
    for (std::string& heading : headings) {
        is_right_aligned_.push_back(heading.starts_with('>'));
        if (is_right_aligned_.back()) heading.erase(0, 1);
    }
    add_row(std::move(headings));
}

void Table::add_row(std::vector<std::string> cells) {
    cells.resize(is_right_aligned_.size());
    for (std::string& cell : cells) cell = printable(cell);
    rows_.push_back(std::move(cells));
}

std::string Table::text() const {
    // One very long cell pushes its own row aside, and not every other.
    constexpr std::size_t widest_column = 100;
    std::vector<std::size_t> widths(is_right_aligned_.size());
    for (const auto& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::clamp(display_width(row[column]), widths[column], widest_column);
        }
    }
    std::string lines;
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string& cell = row[column];
            const std::string padding(
                widths[column] - std::min(display_width(cell), widths[column]), ' ');
            line += concat(is_right_aligned_[column] ? padding + cell : cell + padding, "  ");
        }
        lines += concat(line.substr(0, line.find_last_not_of(' ') + 1), '\n');
    }
    return lines;
}

std::string format_bytes(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : 1, units[unit]);
}

Progress::Progress(std::string_view activity, std::size_t steps)
    : activity_(activity), steps_(steps) {
    if (is_terminal(stderr)) ticker_ = std::thread([this] { keep_showing(); });
}

Progress::~Progress() {
    {
        const std::lock_guard lock(console_mutex);
        is_finished_ = true;
        show_progress("");
    }
    finished_.notify_one();
    if (ticker_.joinable()) ticker_.join();
}

void Progress::step(std::string_view activity) {
    const std::lock_guard lock(console_mutex);
    activity_ = activity;
    ++started_;
}

void Progress::keep_showing() {
    // A line that wraps could not be erased.
    constexpr std::size_t longest_activity = 56;
    std::unique_lock lock(console_mutex);
    for (int seconds = 1;
         !finished_.wait_for(lock, std::chrono::seconds(1), [&] { return is_finished_; });
         ++seconds) {
        show_progress(concat(steps_ == 0 ? "" : concat('[', started_, '/', steps_, "] "),
                             printable(activity_).substr(0, longest_activity), " (", seconds,
                             " s)"));
    }
}

}  // namespace clprim::cli
