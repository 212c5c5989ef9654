#include <clprim/scan.hpp>

#include "check/compare/comparison.hpp"
#include "check/compare/record_file.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

namespace clprim::test {
namespace {

/// Scans 100 ones. `first` stands in for a device that gets the first value wrong.
Case counting_case(Type type, double tolerance, double first = 1) {
    return {"counting", [=](Trial& trial) {
                std::vector<double> values(100, 1);
                std::vector<double> counts(100);
                for (std::size_t index = 0; index < counts.size(); ++index)
                    counts[index] = static_cast<double>(index + 1);
                values[0] = first;
                const View out = trial.output(type, {100});
                scan(trial.context(), trial.input(array_of(type, values)), out);
                trial.expect(out, [&] {
                    return tolerance == 0 ? Expectation{array_of(type, counts)}
                                          : Expectation{array_of(Type::f64, counts),
                                                        std::vector(100, tolerance)};
                });
            }};
}

std::vector<RunRecord> saved_run(const Case& checked, const Context& context = default_context()) {
    return parse_records(format_records(compare_runs({checked}, {context}, {}).runs));
}

PairResult against(const Case& checked, const std::vector<RunRecord>& saved,
                   const Context& context = default_context()) {
    const Comparison comparison = compare_runs({checked}, {context}, saved);
    const PairResult& pair = comparison.cases.at(0).pairs.at(0);
    CHECK(comparison.passed() == (pair.agreement != Agreement::differs));
    return pair;
}

}  // namespace

TEST_CASE("every device agrees with the stored records") {
    std::vector<RunRecord> saved;
    for (const auto& file : std::filesystem::directory_iterator(CLPRIM_TEST_DATA "/records")) {
        for (RunRecord& run : read_records(file.path())) saved.push_back(std::move(run));
    }
    std::vector<Case> cases = catalogue();
    std::erase_if(cases, [](const Case& each) { return !each.core; });
    std::vector<Context> contexts;
    for (const Setup& setup : setups()) contexts.push_back(setup.context);

    const Comparison comparison = compare_runs(cases, contexts, saved);
    CHECK(comparison.passed());
    for (std::size_t run = 0; run < contexts.size(); ++run) {
        for (const CaseRecord& record : comparison.runs[run].cases) {
            const std::string outcome = concat(setups()[run].label, ": ", record.detail);
            if (record.verdict == Outcome::Verdict::skipped) note_skipped(outcome);
            CHECK_MESSAGE(record.verdict != Outcome::Verdict::failed,
                          concat(record.name, " on ", outcome));
        }
        // Falling back would hide a vendor dialect that does not build.
        for (const std::string& note : contexts[run].state().notes) FAIL_CHECK(note);
    }
    for (const CaseComparison& compared : comparison.cases) {
        const auto holds_bits = [&](const RunRecord& run) {
            return run.reproducible && run.find(compared.name) != nullptr;
        };
        CHECK_MESSAGE(std::any_of(saved.begin(), saved.end(), holds_bits),
                      concat(compared.name, " has no stored digest"));
        for (const PairResult& pair : compared.pairs) {
            CHECK_MESSAGE(pair.agreement != Agreement::differs,
                          concat(compared.name, ", ", comparison.runs[pair.left].label(), " and ",
                                 comparison.runs[pair.right].label(), ": ", pair.detail));
        }
    }
}

TEST_CASE("a saved run is judged by its values and its digest") {
    const Case exact = counting_case(Type::u32, 0);
    std::vector<RunRecord> saved = saved_run(exact);
    CHECK(against(exact, saved).agreement == Agreement::identical);
    OutputRecord& output = saved[0].cases[0].outputs[0];
    SUBCASE("a wrong value") {
        output.values.set_integer(output.indices.size() - 1, 7);
        CHECK(against(exact, saved).detail == "index 99 is 100 against 7");
    }
    SUBCASE("a wrong digest") {
        output.digest = "0";
        CHECK(against(exact, saved).agreement == Agreement::differs);
    }
    SUBCASE("another seed") {
        ++saved[0].cases[0].seed;
        CHECK(against(exact, saved).agreement == Agreement::differs);
    }
    SUBCASE("a failure where it was made") {
        saved[0].cases[0].verdict = Outcome::Verdict::failed;
        CHECK(!compare_runs({exact}, {default_context()}, saved).passed());
    }
}

TEST_CASE("floats may differ within the bound, but not between reproducible runs") {
    const Case right = counting_case(Type::f32, 0.01);
    const Case near = counting_case(Type::f32, 0.01, 1.005);
    CHECK(against(right, saved_run(near)).agreement == Agreement::within_bound);
    CHECK(against(right, saved_run(counting_case(Type::f32, 0.01, 1.5))).detail ==
          "index 0 is 1 against 1.5");
    const Context reproducible(default_context().queue(), {.reproducible = true});
    CHECK(against(right, saved_run(near, reproducible), reproducible).agreement ==
          Agreement::differs);
}

TEST_CASE("a trial notices a write outside the result") {
    const Case stray{"stray", [](Trial& trial) {
                         const View in = trial.input(array_of(Type::u32, {1, 1, 1}));
                         const View out = trial.output(Type::u32, {2});
                         scan(trial.context(), in,
                              View(out.buffer(), Type::u32, {3}, out.offset()));
                         trial.expect(out, [] { return Expectation{array_of(Type::u32, {1, 2})}; });
                     }};
    CHECK(run_case(stray, default_context()).detail ==
          "a guard of output array 1 changed at byte 8");
}

TEST_CASE("a damaged record is refused with the cause") {
    const std::string whole = format_records(saved_run(counting_case(Type::u32, 0)));
    const auto refuse_changed = [&](std::string_view cause, std::string_view from,
                                    std::string_view to) {
        std::string text = whole;
        text.replace(text.find(from), from.size(), to);
        check_refusal(Status::invalid_file, cause, [&] { parse_records(text); });
    };
    refuse_changed("version 2", R"("version": 1)", R"("version": 2)");
    refuse_changed("not written by", "clprim-compare", "other");
    refuse_changed("not valid JSON", "\n]}\n]}", "");
    refuse_changed("outside its output", ",99]", ",100]");
    refuse_changed("not a value", R"("100"])", R"("1e"])");
    refuse_changed("'seed'", R"("seed":)", R"("seed":-)");
    refuse_changed("nests deeper", "[", std::string(100000, '['));
}

}  // namespace clprim::test
