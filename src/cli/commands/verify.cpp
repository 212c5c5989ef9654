#include <random>

#include "base/files.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/verify_job.hpp"
#include "io/read.hpp"

namespace clprim::cli {
namespace {

void refuse_options(const Arguments& arguments, std::initializer_list<const char*> names,
                    const char* why) {
    for (const char* name : names) require(!arguments.has(name), name, why);
}

void describe_library_job(const Arguments& arguments, Json& job) {
    refuse_options(arguments,
                   {"FILE", "--local", "--groups", "--kernel", "--arg", "--buffer", "--alias",
                    "--define", "--include", "--std", "--address-bits"},
                   " does not go with --library");
    job["sources"] = library_sources(arguments.text("--profile"), arguments.has("--reproducible"),
                                     arguments.list("--case"));
    const std::filesystem::path cache =
        environment("CLPRIM_CACHE_DIR").value_or(user_cache_folder().string());
    job["cache"] = cache.empty() || cache == "off" ? "" : display_name(cache / "verify");
}

void describe_file_job(const Arguments& arguments, Json& job) {
    require(arguments.has("FILE"), "verify needs a FILE.cl, or --library");
    refuse_options(arguments, {"--profile", "--reproducible", "--case"}, " needs --library");
    for (const std::string name : {"local", "groups"}) {
        const std::vector<std::size_t> sizes = arguments.sizes("--" + name);
        require(!sizes.empty() && sizes.size() <= 3, "verify needs --", name, " X[,Y[,Z]]");
        job[name] = sizes;
    }
    const std::string file = arguments.text("FILE");
    const io::InputFile input(file);
    job["file"] = file;
    // A pipe can be read only once.
    if (!std::filesystem::is_regular_file(file)) {
        job["file"] = "input";
        job["text"] = input.contents();
    }
    for (const std::string name : {"arg", "buffer", "alias", "define", "include"}) {
        job[name] = arguments.list("--" + name);
    }
    job["kernel"] = arguments.text("--kernel");
    job["standard"] = arguments.text("--std", "CL1.2");
    job["address_bits"] = arguments.integer("--address-bits", 64);
}

Exit start_verifier(const Json& job) {
    const std::filesystem::path program = executable_folder() / "clprim-verify";
    if (!std::filesystem::exists(program) && !std::filesystem::exists(program.string() + ".exe")) {
        fail(Status::unsupported,
             "this clprim was built without its verifier, which needs Clang, LLVM and Z3");
    }
    const std::filesystem::path file = std::filesystem::temp_directory_path() /
                                       concat("clprim-job-", std::random_device()(), ".json");
    const RemoveOnSignal remover(file);
    if (!replace_file(file, json_text(job))) fail_on_file("write", file);
    const int status = run_program(program, std::array{file.string()});
    std::filesystem::remove(file);
    if (status <= static_cast<int>(Exit::undecided)) return static_cast<Exit>(status);
    note(concat("the verifier ended with status ", status, " and no verdict"));
    return Exit::undecided;
}

Exit run_verify(const Arguments& arguments) {
    const double timeout = arguments.real("--timeout", 60);
    require(timeout > 0 && timeout <= 1e6, "--timeout must be above 0 and at most 1000000 seconds");
    Json job{{"version", 1}, {"json", arguments.has("--json")}, {"timeout", timeout}};
    arguments.has("--library") ? describe_library_job(arguments, job)
                               : describe_file_job(arguments, job);
    return start_verifier(job);
}

}  // namespace

Command verify_command() {
    constexpr auto repeated = Parameter::Count::repeated;
    return {
        "verify",
        "Prove OpenCL kernels free of races, barrier mismatches, overruns and stubbed loops",
        "clprim verify scan.cl --local 64 --groups 4 --arg n=256 --buffer data=256\n"
        "clprim verify --library --profile cayman",
        {{"FILE", "", "OpenCL C source"},
         {"--local", "X[,Y[,Z]]", "The size of a work-group"},
         {"--groups", "X[,Y[,Z]]", "The number of work-groups"},
         {"--kernel", "NAME", "Only this kernel of the file"},
         {"--arg", "NAME=V", "Fix an argument; the others may be anything", repeated},
         {"--buffer", "NAME=LENGTH", "Check bounds, for a length in elements", repeated},
         {"--alias", "NAME=OTHER", "Two pointers are given the same buffer", repeated},
         {"-D,--define", "NAME[=V]", "Define a macro", repeated},
         {"-I,--include", "FOLDER", "Look for headers here", repeated},
         {"--std", "CL1.0|CL1.1|CL1.2|CL2.0|CL3.0", "The version of OpenCL C (default CL1.2)"},
         {"--address-bits", "32|64", "The width of size_t (default 64)"},
         {"--timeout", "SECONDS", "Then say unknown; with --library, for each launch (default 60)"},
         {"--library", "", "Verify the library's own kernels"},
         {"--profile", "NAME", "With --library, only this profile"},
         {"--reproducible", "", "With --library, the reproducible plans"},
         {"--case", "PREFIX", "With --library, only the cases that start so",
          Parameter::Count::many},
         json_parameter()},
        run_verify};
}

}  // namespace clprim::cli
