#include "cli/comparison_output.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "cli/json.hpp"

namespace clprim::cli {
namespace {

std::string runs_table(const Comparison& comparison, std::size_t runs_here) {
    Table table({">run", "device", "platform", "driver", "from"});
    for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
        const RunRecord& run = comparison.runs[index];
        table.add_row({concat(index + 1), run.label(), run.platform, run.driver,
                       index < runs_here ? "here" : "a record"});
    }
    return table.text();
}

/// Each run against the host reference, and the worst agreement of any pair.
std::string cases_table(const Comparison& comparison) {
    std::vector<std::string> headings{"case"};
    for (std::size_t index = 0; index < comparison.runs.size(); ++index)
        headings.push_back(concat("run ", index + 1));
    headings.emplace_back("with each other");
    Table table(headings);
    for (const CaseComparison& compared : comparison.cases) {
        std::vector<std::string> cells{compared.name};
        for (const RunRecord& run : comparison.runs) {
            const CaseRecord* record = run.find(compared.name);
            cells.emplace_back(record == nullptr ? "-" : name_of(record->verdict));
        }
        Agreement worst = Agreement::not_compared;
        for (const PairResult& pair : compared.pairs) worst = std::max(worst, pair.agreement);
        cells.emplace_back(name_of(worst));
        table.add_row(cells);
    }
    return table.text();
}

std::string pairs_table(const Comparison& comparison) {
    std::map<std::pair<std::size_t, std::size_t>, std::array<std::size_t, 4>> counts;
    for (const CaseComparison& compared : comparison.cases) {
        for (const PairResult& pair : compared.pairs)
            ++counts[{pair.left, pair.right}][static_cast<std::size_t>(pair.agreement)];
    }
    Table table({"runs", ">identical", ">within the bound", ">differ", ">not compared"});
    for (const auto& [pair, count] : counts) {
        table.add_row({concat(pair.first + 1, " and ", pair.second + 1), concat(count[1]),
                       concat(count[2]), concat(count[3]), concat(count[0])});
    }
    return counts.empty() ? "" : table.text() + "\n";
}

/// A line for each failure and difference, and for each reason to skip.
std::string findings_text(const Comparison& comparison) {
    std::string text;
    std::map<std::string, std::size_t> skipped;
    for (const CaseComparison& compared : comparison.cases) {
        for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
            const CaseRecord* record = comparison.runs[index].find(compared.name);
            if (record == nullptr || record->verdict == Outcome::Verdict::passed) continue;
            const std::string where =
                concat("run ", index + 1, ": ", printable(record->detail), "\n");
            if (record->verdict == Outcome::Verdict::skipped) ++skipped[where];
            if (record->verdict == Outcome::Verdict::failed)
                text += concat(compared.name, " failed on ", where);
        }
        for (const PairResult& pair : compared.pairs) {
            if (pair.agreement != Agreement::differs) continue;
            text += concat(compared.name, " differs between runs ", pair.left + 1, " and ",
                           pair.right + 1, ": ", pair.detail, "\n");
        }
    }
    for (const auto& [where, count] : skipped) text += concat(count, " skipped on ", where);
    return text;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, std::size_t runs_here) {
    return concat(runs_table(comparison, runs_here), "\n", cases_table(comparison), "\n",
                  pairs_table(comparison), findings_text(comparison),
                  comparison.passed() ? "Every result is right.\n" : "A result is wrong.\n");
}

std::string comparison_json(const Comparison& comparison, std::size_t runs_here) {
    Json runs = Json::array();
    for (const RunRecord& run : comparison.runs) {
        runs.push_back({{"device", run.device},
                        {"platform", run.platform},
                        {"driver", run.driver},
                        {"profile", run.profile},
                        {"dialect", run.dialect},
                        {"reproducible", run.reproducible},
                        {"saved", runs.size() >= runs_here}});
    }
    Json cases = Json::array();
    for (const CaseComparison& compared : comparison.cases) {
        Json results = Json::array();
        for (std::size_t index = 0; index < comparison.runs.size(); ++index) {
            if (const CaseRecord* record = comparison.runs[index].find(compared.name)) {
                results.push_back({{"run", index},
                                   {"verdict", name_of(record->verdict)},
                                   {"detail", record->detail}});
            }
        }
        Json pairs = Json::array();
        for (const PairResult& pair : compared.pairs) {
            pairs.push_back({{"runs", {pair.left, pair.right}},
                             {"agreement", name_of(pair.agreement)},
                             {"detail", pair.detail}});
        }
        cases.push_back({{"case", compared.name}, {"results", results}, {"pairs", pairs}});
    }
    return json_text(
        {{"version", 1}, {"passed", comparison.passed()}, {"runs", runs}, {"cases", cases}});
}

}  // namespace clprim::cli
