#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "bench/session.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/options.hpp"
#include "io/output_file.hpp"

namespace clprim::cli {
namespace {

using bench::Benchmark;

std::vector<Benchmark> chosen_benchmarks(const Arguments& arguments, const Device& device) {
    std::vector<Benchmark> all = bench::benchmarks(bench::capacity_of(device));
    if (arguments.has("--case")) {
        std::vector<Benchmark> named;
        for (const std::string& name : arguments.list("--case"))
            named.push_back(bench::find_benchmark(all, name));
        return named;
    }
    const bench::Scope scope = arguments.has("--summary") ? bench::Scope::summary
                               : arguments.has("--quick") ? bench::Scope::quick
                               : arguments.has("--list")  ? bench::Scope::by_name
                                                          : bench::Scope::full;
    std::erase_if(all, [&](const Benchmark& benchmark) { return benchmark.scope > scope; });
    return all;
}

void list_benchmarks(const std::vector<Benchmark>& benchmarks, bool as_json) {
    Table table({"case", "size", "ceiling"});
    Json cases = Json::array();
    for (const Benchmark& benchmark : benchmarks) {
        const bench::Row row{.size = bench::size_text(benchmark.task),
                             .cached = benchmark.cached,
                             .reduced = benchmark.reduced};
        const std::string ceiling(name_of(benchmark.ceiling));
        table.add_row({benchmark.name, bench::labelled_size(row), ceiling});
        cases.push_back({{"case", benchmark.name},
                         {"size", row.size},
                         {"ceiling", ceiling},
                         {"cached", row.cached},
                         {"reduced", row.reduced}});
    }
    print(as_json ? json_text({{"version", 1}, {"cases", cases}}) : table.text());
}

std::string speed_table(const std::vector<bench::Row>& rows) {
    Table table({"case", "size", "implementation", ">median", ">spread", ">rate", ">of ceiling",
                 ">clprim is"});
    std::string previous;
    for (const bench::Row& row : rows) {
        const bench::Comparison comparison = bench::compare_case(rows, row.name);
        const auto share = comparison.share_of_ceiling(row);
        const auto speedup = comparison.speedup_over(row);
        const bool is_first = std::exchange(previous, row.name) != row.name;
        const std::string label = row.is_ceiling() ? row.ceiling
                                  : row.off_device ? "on the host"
                                                   : "";
        table.add_row(
            {is_first ? row.name : "", is_first ? bench::labelled_size(row) : "",
             label.empty() ? row.implementation : concat(row.implementation, " (", label, ")"),
             bench::time_text(row.median_s), fmt::format("{:.1f}%", 100 * row.spread),
             bench::rate_text(row), share && !row.is_ceiling() ? fmt::format("{:.2f}", *share) : "",
             speedup ? bench::number_text(*speedup) + "x" : ""});
    }
    return table.text();
}

std::string bench_heading(const Context& context, const std::vector<bench::Row>& rows) {
    const Device& device = context.device();
    const bench::Row& row = rows.front();
    return printable(concat(device.name, " (", device.platform, ", driver ", device.driver, ")")) +
           concat("\nprofile ", row.profile, row.reproducible ? ", reproducible, " : ", ", row.body,
                  " body, dialect ", row.dialect, ", tuning ", printable(row.tuning),
                  "; each result was checked before it was timed\n\n");
}

/// A busy machine slows peers that spin far more than it slows us, which would flatter clprim.
std::vector<std::string> unsteadiness(const std::vector<bench::Row>& rows) {
    const auto count = std::count_if(rows.begin(), rows.end(), [](const bench::Row& row) {
        return !row.cached && row.spread > 0.25;
    });
    if (count == 0) return {};
    return {concat("rows with a spread above 25%: ", count, "; is the machine busy?")};
}

Exit run_bench(const Arguments& arguments) {
    const Context context = Context::open(context_options(arguments));
    const std::vector<Benchmark> benchmarks = chosen_benchmarks(arguments, context.device());
    if (arguments.has("--list")) {
        list_benchmarks(benchmarks, arguments.has("--json"));
        return Exit::fine;
    }
    std::optional<io::OutputFile> file;
    if (arguments.has("--output")) file.emplace(arguments.text("--output"));
    std::vector<std::string> notes;
    const bool is_short = arguments.has("--quick") || arguments.has("--summary");
    bench::Session session(
        context, bench::load_peers(bench::peers_folder(), arguments.list("--peer"), notes),
        is_short ? bench::Stopwatch{5, 0.01} : bench::Stopwatch{},
        is_short && !arguments.has("--peer"));
    {
        Progress progress("benchmarking", benchmarks.size());
        for (const Benchmark& benchmark : benchmarks) {
            progress.step(benchmark.name);
            session.run(benchmark);
        }
    }
    bench::Results results = session.results();
    for (const std::vector<std::string>& more :
         {notes, context.state().notes, unsteadiness(results.rows)})
        results.notes.insert(results.notes.end(), more.begin(), more.end());
    for (const std::string& message : results.notes) note(message);

    const bool is_fine = !session.saw_wrong_result() && !session.saw_failure();
    if (file && is_fine) {
        file->write(bench::results_json(results));
        file->commit();
    }
    if (!is_fine || !file || !file->is_standard_output()) {
        if (arguments.has("--json")) {
            print(bench::results_json(results));
        } else if (!results.rows.empty()) {
            print(bench_heading(context, results.rows) + speed_table(results.rows));
        }
    }
    return is_fine ? Exit::fine : session.saw_wrong_result() ? Exit::check_failed : Exit::no_device;
}

}  // namespace

Command bench_command() {
    using Count = Parameter::Count;
    return Command{"bench",
                   "Check and time the primitives, beside the device's ceilings and the peers",
                   "clprim bench --quick\nclprim bench --case scan-u32 sat-u8 -o results.json",
                   {{"--quick", "", "The main cases only, in under a minute"},
                    {"--summary", "", "One case of each primitive"},
                    {"--case", "NAME", "Only these cases", Count::many},
                    {"--peer", "NAME", "Only these peers", Count::many},
                    {"--list", "", "Print the cases and their sizes on this device"},
                    {"-o,--output", "FILE", "Also save the results as JSON"}},
                   run_bench}
        .add(device_parameters());
}

}  // namespace clprim::cli
