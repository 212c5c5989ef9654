#pragma once

// The pieces of the report's page. Each takes plain text and escapes it.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprim::bench {

/// Text as the content of an element or of a quoted attribute.
std::string escape_html(std::string_view text);

/// Colours are numbered: clprim has 0, and a ceiling is grey.
constexpr int ceiling_colour = -1;

struct Bar {
    std::string label;
    double value = 0;
    std::string value_text;
    int colour = 0;
    /// Why it is not like the others.
    std::string mark = {};
};

/// A bar of `full` or of the greatest value, if that is more, fills the width.
std::string bar_chart(std::string_view title, std::span<const Bar> bars, double full = 0);

struct Point {
    double x = 0;
    double y = 0;
    /// Shown on hovering.
    std::string text = {};
    bool hollow = false;
};

struct Line {
    enum class Style { joined, dashed, dots };

    std::string label;
    int colour = 0;
    Style style = Style::joined;
    std::vector<Point> points = {};
};

/// Both axes are logarithmic. Points that are not above 0 are left out; empty if none remains.
std::string line_chart(std::string_view title, std::string_view x_title, std::string_view y_title,
                       std::vector<Line> lines);

/// The first row is the heading.
std::string html_table(const std::vector<std::vector<std::string>>& rows);

/// The style sheet that these pieces need.
std::string_view report_style();

}  // namespace clprim::bench
