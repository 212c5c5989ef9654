#include "bench/report/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace clprim::bench {
namespace {

constexpr int colour_count = 8;

std::string colour_class(int colour) {
    return colour == ceiling_colour ? "grey" : concat('c', colour % colour_count);
}

std::string chart_figure(std::string_view title, std::string_view contents) {
    return concat("<figure><figcaption>", escape_html(title), "</figcaption>\n", contents,
                  "</figure>\n");
}

/// A logarithmic axis over whole powers of ten, from one position in the drawing to another.
class LogAxis {
public:
    LogAxis(std::span<const Line> lines, double Point::*value, double from, double to)
        : from_(from), to_(to) {
        for (const Line& line : lines) {
            for (const Point& point : line.points) {
                low_ = std::min(low_, static_cast<int>(std::floor(std::log10(point.*value))));
                high_ = std::max(high_, static_cast<int>(std::ceil(std::log10(point.*value))));
            }
        }
        high_ = std::max(high_, low_ + 1);
    }

    [[nodiscard]] double place(double value) const {
        return std::lerp(from_, to_, (std::log10(value) - low_) / (high_ - low_));
    }

    /// Each tick's position and text.
    [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
        std::vector<std::pair<double, std::string>> all;
        for (int power = low_; power <= high_; power += 1 + (high_ - low_) / 8)
            all.emplace_back(place(std::pow(10.0, power)), power_text(power));
        return all;
    }

private:
    static std::string power_text(int power) {
        constexpr std::array prefixes{"", "k", "M", "G", "T"};
        if (power < 0 || power > 14) return fmt::format("{:g}", std::pow(10.0, power));
        return concat('1', std::string(power % 3, '0'), prefixes.at(power / 3));
    }

    double from_;
    double to_;
    int low_ = 1000;
    int high_ = -1000;
};

// The plot's edges in a drawing of 360 by 250, which suits a phone at its natural size.
constexpr double plot_left = 48, plot_right = 341, plot_top = 10, plot_bottom = 212;

std::string axes_drawing(const LogAxis& x, const LogAxis& y, std::string_view x_title,
                         std::string_view y_title) {
    std::string drawing;
    for (const auto& [place, text] : x.ticks()) {
        drawing += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/>)"
                               R"(<text x="{0:.1f}" y="{3}">{4}</text>)",
                               place, plot_top, plot_bottom, plot_bottom + 15, text);
    }
    for (const auto& [place, text] : y.ticks()) {
        drawing += fmt::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/>)"
                               R"(<text class="end" x="{3}" y="{0:.1f}" dy="4">{4}</text>)",
                               place, plot_left, plot_right, plot_left - 4, text);
    }
    return drawing +
           fmt::format(R"(<text x="{}" y="245">{}</text>)"
                       R"svg(<text transform="translate(11 {}) rotate(-90)">{}</text>)svg",
                       (plot_left + plot_right) / 2, escape_html(x_title),
                       (plot_top + plot_bottom) / 2, escape_html(y_title));
}

std::string line_drawing(const Line& line, const LogAxis& x, const LogAxis& y) {
    std::string path;
    std::string dots;
    for (const Point& point : line.points) {
        path += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
        if (line.style == Line::Style::dashed && line.points.size() > 1) continue;
        dots += fmt::format(R"(<circle{} cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)",
                            point.hollow ? R"( class="hollow")" : "", x.place(point.x),
                            y.place(point.y), escape_html(point.text));
    }
    if (line.style == Line::Style::dots) path.clear();
    return fmt::format(R"(<g class="{}"><polyline{} points="{}"/>{}</g>)",
                       colour_class(line.colour),
                       line.style == Line::Style::dashed ? R"( class="dashed")" : "", path, dots);
}

}  // namespace

std::string escape_html(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
            escaped += letter;
        } else {
            escaped += concat("&#", static_cast<int>(letter), ';');
        }
    }
    return escaped;
}

std::string bar_chart(std::string_view title, std::span<const Bar> bars, double full) {
    if (bars.empty()) return "";
    for (const Bar& bar : bars) full = std::max(full, bar.value);
    std::string contents;
    for (const Bar& bar : bars) {
        contents += fmt::format(
            R"(<div class="bar {}"><span>{}{}</span><b>{}</b><i><u style="width:{:.1f}%"></u></i></div>)"
            "\n",
            colour_class(bar.colour), escape_html(bar.label),
            bar.mark.empty() ? "" : concat(" <mark>&ne; ", escape_html(bar.mark), "</mark>"),
            escape_html(bar.value_text), full > 0 ? 100 * bar.value / full : 0);
    }
    return chart_figure(title, contents);
}

std::string line_chart(std::string_view title, std::string_view x_title, std::string_view y_title,
                       std::vector<Line> lines) {
    for (Line& line : lines) {
        std::erase_if(line.points, [](const Point& point) { return point.x <= 0 || point.y <= 0; });
        std::sort(line.points.begin(), line.points.end(),
                  [](const Point& left, const Point& right) { return left.x < right.x; });
    }
    std::erase_if(lines, [](const Line& line) { return line.points.empty(); });
    if (lines.empty()) return "";
    const LogAxis x(lines, &Point::x, plot_left, plot_right);
    const LogAxis y(lines, &Point::y, plot_bottom, plot_top);
    std::string drawing = axes_drawing(x, y, x_title, y_title);
    std::string legend;
    for (const Line& line : lines) {
        drawing += '\n' + line_drawing(line, x, y);
        legend += concat("<li class=\"", colour_class(line.colour), "\">", escape_html(line.label),
                         "</li>");
    }
    return chart_figure(
        title, concat(R"(<svg viewBox="0 0 360 250" role="img" aria-label=")", escape_html(title),
                      "\">", drawing, "</svg>\n<ul class=\"legend\">", legend, "</ul>"));
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
    std::string html = "<div class=\"wide\"><table>\n";
    for (const std::vector<std::string>& row : rows) {
        const std::string_view cell = &row == rows.data() ? "th>" : "td>";
        html += "<tr>";
        for (const std::string& text : row)
            html += concat('<', cell, escape_html(text), "</", cell);
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string_view report_style() {
    return R"css(
:root { color-scheme: light dark; --page: #fff; --card: #f5f6f8; --text: #1c2128; --soft: #59626d;
  --rule: #d8dce2; --warn: #8a4b00; --c0: #0b66c3; --c1: #d55e00; --c2: #00875f; --c3: #b3478c;
  --c4: #a07a00; --c5: #6a4fc9; --c6: #1597a8; --c7: #8c5a3c }
@media (prefers-color-scheme: dark) { :root { --page: #111418; --card: #1b2027; --text: #e4e8ed;
  --soft: #9ba5b1; --rule: #343c47; --warn: #f0b866; --c0: #58a9ff; --c1: #ff9248; --c2: #3cc99b;
  --c3: #e88ac4; --c4: #e3c548; --c5: #a996f5; --c6: #5fd3e3; --c7: #c9a084 } }
.c0 { --c: var(--c0) } .c1 { --c: var(--c1) } .c2 { --c: var(--c2) } .c3 { --c: var(--c3) }
.c4 { --c: var(--c4) } .c5 { --c: var(--c5) } .c6 { --c: var(--c6) } .c7 { --c: var(--c7) }
.grey { --c: var(--soft) }
body { max-width: 92rem; margin: 0 auto; padding: 1rem; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h2 { margin: 2.2rem 0 .3rem } p { max-width: 46rem; margin: .3rem 0 .8rem; color: var(--soft) }
.cards { display: grid; gap: .8rem; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)) }
figure { margin: 0; padding: .7rem .8rem; border-radius: 8px; background: var(--card) }
figcaption, summary { margin-bottom: .3rem; font-weight: 600 } summary { margin-top: .6rem; cursor: pointer }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 .8rem; margin: 0 }
dt { color: var(--soft) } dd { margin: 0 }
.bar { display: grid; grid-template-columns: 1fr max-content; gap: 2px .6rem; margin-top: .4rem; font-size: 13px }
.bar i { grid-column: 1 / 3; border-radius: 3px; background: var(--rule) }
.bar u { display: block; height: 9px; border-radius: 3px; background: var(--c) }
mark { background: none; color: var(--warn) }
svg { display: block; width: 100% } text { fill: var(--soft); font-size: 12px; text-anchor: middle }
text.end { text-anchor: end } .grid { stroke: var(--rule) }
polyline { fill: none; stroke: var(--c); stroke-width: 2 } .dashed { stroke-dasharray: 5 3 }
circle { fill: var(--c); stroke: var(--c); stroke-width: 1.5 } .hollow { fill: var(--card) }
.legend { display: flex; flex-wrap: wrap; gap: 0 .9rem; margin: .3rem 0 0; padding: 0; list-style: none; font-size: 13px }
.legend li::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .35em;
  border-radius: 50%; background: var(--c) }
.wide { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; white-space: nowrap }
th, td { padding: .15rem .9rem .15rem 0; border-bottom: 1px solid var(--rule); text-align: left }
)css";
}

}  // namespace clprim::bench
