#pragma once

#include <clprim/context.hpp>

#include <functional>
#include <string>
#include <vector>

#include "check/compare/record.hpp"

namespace clprim {

/// From best to worst.
enum class Agreement { not_compared, identical, within_bound, differs };

std::string_view name_of(Agreement agreement);

/// Two runs, by their positions in a comparison, on one case.
struct PairResult {
    std::size_t left;
    std::size_t right;
    Agreement agreement;
    /// The first difference, with both values.
    std::string detail;
};

struct CaseComparison {
    std::string name;
    std::vector<PairResult> pairs;
};

struct Comparison {
    /// Those made here, then the saved ones.
    std::vector<RunRecord> runs;
    std::vector<CaseComparison> cases;

    /// No run failed its host reference on a compared case, and no pair differs.
    [[nodiscard]] bool passed() const;
};

/// Runs each case on every context, and compares each of those runs with the others and with every
/// saved one. Two results agree if they are within twice the case's bound of each other; exact
/// cases, and two reproducible runs, must be identical. `starting` is told of each case.
Comparison compare_runs(const std::vector<Case>& cases, const std::vector<Context>& contexts,
                        std::vector<RunRecord> saved,
                        const std::function<void(const Case&)>& starting = {});

}  // namespace clprim
