// `clprim verify` writes what it is asked into a job file, and starts this program on it.

#include <cstdio>

#include "base/files.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "verify/app/report.hpp"

namespace clprim::verify {
namespace {

int run_job(const std::vector<std::string>& words) {
    const auto text = words.size() == 1 ? read_small_file(words[0], 1 << 30) : std::nullopt;
    require(text.has_value(),
            "this program is started by `clprim verify`; see `clprim verify --help`");
    const Json job = Json::parse(*text, nullptr, false);
    require(job.is_object() && job.value("version", 0) == format_version,
            "the job is not of version ", format_version, "; clprim and clprim-verify must match");
    return exit_status(job.contains("sources") ? verify_library(job) : verify_file(job));
}

int complain(std::string_view message, int status) {
    std::string text = "clprim: ";
    for (const std::string_view line : split(message, '\n')) {
        std::string plain(line);
        std::replace(plain.begin(), plain.end(), '\t', ' ');
        text += printable(plain) + "\n";
    }
    std::fputs(text.c_str(), stderr);
    return status;
}

}  // namespace
}  // namespace clprim::verify

int main(int count, char** words) {
    using namespace clprim::verify;
    try {
        return run_job({words + 1, words + count});
    } catch (const std::bad_alloc&) {
        return complain("out of memory", exit_status(Verdict::unknown));
    } catch (const std::exception& error) {
        return complain(error.what(), 2);
    }
}
