#include "base/text.hpp"
#include "bench/report/page.hpp"
#include "cli/commands.hpp"
#include "io/output_file.hpp"
#include "io/read.hpp"

namespace clprim::cli {
namespace {

Exit run_report(const Arguments& arguments) {
    const std::string output = arguments.text("--output", "-");
    std::vector<bench::ResultsFile> files;
    for (const std::string& path : arguments.list("RESULTS")) {
        std::error_code absent;
        require(!std::filesystem::equivalent(path, output, absent), "the page would replace ",
                display_name(path), "; give -o another name");
        const io::InputFile input(path);
        files.push_back({std::filesystem::path(path).filename().string(),
                         bench::parse_results(input.contents(), input.name())});
        require(!files.back().results.rows.empty(), input.name(), " holds no results");
    }
    require(!files.empty(), "name at least one file saved by `clprim bench -o FILE`");
    io::write_file(output, bench::report_page(files));
    return Exit::fine;
}

}  // namespace

Command report_command() {
    return {"report",
            "Make one self-contained HTML page of benchmark results from any machines",
            "clprim report laptop.json server.json -o report.html",
            {{"RESULTS", "", "Files saved by `clprim bench`", Parameter::Count::many},
             {"-o,--output", "FILE", "Where the page goes; standard output without it"}},
            run_report};
}

}  // namespace clprim::cli
