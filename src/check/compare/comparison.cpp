#include "check/compare/comparison.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace clprim {
namespace {

constexpr std::size_t saved_samples = 16;
constexpr std::size_t every_sample = static_cast<std::size_t>(-1);

struct Finding {
    Agreement agreement;
    std::string detail = {};
};

/// `whole` has every value. No tolerances means that the two must be identical.
Finding compare_outputs(const OutputRecord& whole, const OutputRecord& other,
                        const std::vector<double>& tolerances) {
    if (whole.elements != other.elements || whole.values.type != other.values.type) {
        return {Agreement::differs, concat(whole.elements, " values of ", whole.values.type,
                                           " against ", other.elements, " of ", other.values.type)};
    }
    bool same_values = true;
    for (std::size_t sample = 0; sample < other.indices.size(); ++sample) {
        const std::size_t index = other.indices[sample];
        if (same_element(whole.values, index, other.values, sample)) continue;
        same_values = false;
        if (tolerances.empty() ||
            !within(whole.values.real(index), other.values.real(sample), 2 * tolerances[index])) {
            return {Agreement::differs,
                    concat("index ", index, " is ", element_text(whole.values, index), " against ",
                           element_text(other.values, sample))};
        }
    }
    if (same_values && whole.digest == other.digest) return {Agreement::identical};
    if (!tolerances.empty()) return {Agreement::within_bound};
    return {Agreement::differs,
            concat("the digest is ", whole.digest, " against ", printable(other.digest))};
}

Finding compare_cases(const CaseRecord& whole, const Outcome& outcome, const CaseRecord* other,
                      bool same_bits) {
    if (other == nullptr) return {Agreement::not_compared};
    // A run that was skipped or threw has no outputs, and its own verdict says so.
    const auto has_no_result = [](const CaseRecord& record) {
        return record.outputs.empty() && record.verdict != Outcome::Verdict::passed;
    };
    if (has_no_result(whole) || has_no_result(*other)) return {Agreement::not_compared};
    if (whole.seed != other->seed)
        return {Agreement::differs, concat("the seed is ", whole.seed, " against ", other->seed)};
    if (whole.outputs.size() != other->outputs.size()) {
        return {Agreement::differs,
                concat(whole.outputs.size(), " outputs against ", other->outputs.size())};
    }
    Finding worst{Agreement::identical};
    for (std::size_t output = 0; output < whole.outputs.size(); ++output) {
        const Expectation& expected = outcome.outputs[output].expected;
        const bool exact = same_bits || expected.is_exact();
        const Finding found =
            compare_outputs(whole.outputs[output], other->outputs[output],
                            exact ? std::vector<double>() : expected.element_tolerances());
        if (found.agreement <= worst.agreement) continue;
        worst = {found.agreement,
                 output == 0 ? found.detail : concat("output ", output, ": ", found.detail)};
    }
    return worst;
}

}  // namespace

std::string_view name_of(Agreement agreement) {
    constexpr std::array<std::string_view, 4> names{"not compared", "identical", "within the bound",
                                                    "differs"};
    return names[static_cast<std::size_t>(agreement)];
}

bool Comparison::passed() const {
    for (const CaseComparison& compared : cases) {
        for (const RunRecord& run : runs) {
            const CaseRecord* record = run.find(compared.name);
            if (record != nullptr && record->verdict == Outcome::Verdict::failed) return false;
        }
        for (const PairResult& pair : compared.pairs) {
            if (pair.agreement == Agreement::differs) return false;
        }
    }
    return true;
}

Comparison compare_runs(const std::vector<Case>& cases, const std::vector<Context>& contexts,
                        std::vector<RunRecord> saved,
                        const std::function<void(const Case&)>& starting) {
    Comparison comparison;
    std::vector<RunRecord>& runs = comparison.runs;
    for (const Context& context : contexts) runs.push_back(start_run(context));
    std::move(saved.begin(), saved.end(), std::back_inserter(runs));

    for (const Case& checked : cases) {
        if (starting) starting(checked);
        std::vector<Outcome> outcomes;
        std::vector<CaseRecord> whole;
        for (std::size_t run = 0; run < contexts.size(); ++run) {
            outcomes.push_back(
                run_case(checked, contexts[run], trial_options_for(contexts[run].device())));
            whole.push_back(record_case(checked, outcomes.back(), every_sample));
            runs[run].cases.push_back(record_case(checked, outcomes.back(), saved_samples));
            // The context may have fallen back from its vendor's dialect.
            runs[run].dialect = contexts[run].state().dialect;
        }
        CaseComparison& compared = comparison.cases.emplace_back(CaseComparison{checked.name});
        for (std::size_t left = 0; left < whole.size(); ++left) {
            for (std::size_t right = left + 1; right < runs.size(); ++right) {
                const CaseRecord* other =
                    right < whole.size() ? &whole[right] : runs[right].find(checked.name);
                const Finding found =
                    compare_cases(whole[left], outcomes[left], other,
                                  runs[left].reproducible && runs[right].reproducible);
                compared.pairs.push_back({left, right, found.agreement, found.detail});
            }
        }
    }
    return comparison;
}

}  // namespace clprim
