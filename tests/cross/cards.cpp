#include "cross/cards.hpp"

#include <algorithm>
#include <charconv>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/lines.hpp"
#include "base/system.hpp"
#include "support/files.hpp"

namespace clprim::test {
namespace {

constexpr std::size_t largest_listing = 64 << 20;

/// Every number that directly follows `label`.
std::vector<std::size_t> numbers_after(std::string_view text, std::string_view label) {
    std::vector<std::size_t> numbers;
    for (auto at = text.find(label); at != std::string_view::npos; at = text.find(label, at + 1)) {
        std::from_chars(text.data() + at + label.size(), text.data() + text.size(),
                        numbers.emplace_back());
    }
    return numbers;
}

std::size_t largest_after(std::string_view text, std::string_view label) {
    const std::vector<std::size_t> numbers = numbers_after(text, label);
    return numbers.empty() ? 0 : *std::max_element(numbers.begin(), numbers.end());
}

/// Each function's configuration is three pairs of a hardware register and its value.
Compiled read_r600(std::string_view listing) {
    Compiled compiled;
    constexpr std::string_view section = ".AMDGPU.config";
    for (auto at = listing.find(section); at != std::string_view::npos;
         at = listing.find(section, at + 1)) {
        const std::vector<std::size_t> words = numbers_after(listing.substr(at, 256), ".long\t");
        compiled.resources.registers = std::max(compiled.resources.registers, words.at(1) % 256);
        compiled.resources.local_bytes = std::max(compiled.resources.local_bytes, words.at(5) * 4);
    }
    return compiled;
}

Compiled read_amdgcn(std::string_view listing) {
    // Every helper is inlined, so any call is to something that the library lacks.
    const bool calls = listing.find("s_swappc_b64") != std::string_view::npos;
    return {calls ? "an unresolved call" : "",
            {largest_after(listing, "; NumVgprs: "), largest_after(listing, "; LDSByteSize: "),
             largest_after(listing, "; ScratchSize: ")}};
}

/// PTX has only virtual registers; the real ones are in the report of ptxas, where there is one.
Compiled read_ptx(std::string_view listing) {
    Compiled compiled;
    Resources& used = compiled.resources;
    std::size_t shared = 0;
    for (const std::string_view line : split(listing, '\n')) {
        if (line.starts_with(".extern .func"))
            compiled.failure = concat("an unresolved call: ", line);
        if (line.find(".entry ") != std::string_view::npos) shared = 0;
        if (line.starts_with("\t.shared "))
            shared += std::max<std::size_t>(largest_after(line, "["), 4);
        if (line.starts_with("\t.local "))
            used.spilled_bytes = std::max(used.spilled_bytes, largest_after(line, "["));
        used.local_bytes = std::max(used.local_bytes, shared);
    }
    used.registers = largest_after(listing, "Used ");
    used.spilled_bytes =
        std::max(used.spilled_bytes, largest_after(listing, "bytes stack frame, "));
    return compiled;
}

/// Runs a program with both its streams added to `log`.
bool run_logged(const std::filesystem::path& log, std::vector<std::string> command) {
    command.insert(command.begin(), {"-c", R"(exec "$@" >>"$0" 2>&1)", log.string()});
    return run_program("/bin/sh", command) == 0;
}

std::vector<std::string> clang_command(const Card& card, int language) {
    std::vector<std::string> command{CROSS_CLANG,
                                     "-x",
                                     "cl",
                                     concat("-cl-std=CL1.", language / 10 % 10),
                                     "-O2",
                                     "-S",
                                     "-fno-crash-diagnostics",
                                     "-Werror=undef",
                                     "-Werror=implicit-function-declaration",
                                     "-Xclang",
                                     "-mlink-builtin-bitcode",
                                     "-Xclang",
                                     concat(CROSS_LIBCLC, "/", card.library)};
    command.insert(command.end(), card.flags.begin(), card.flags.end());
    return command;
}

bool assembles(const Card& card) {
    return card.profile.dialect == Dialect::nvidia && !std::string_view(CROSS_PTXAS).empty();
}

Compiled run_compilers(const Card& card, const std::string& source,
                       std::vector<std::string> command) {
    const TemporaryFolder folder;
    const auto log = folder.path() / "log";
    const std::string listing = (folder.path() / "kernel.s").string();
    command.insert(command.end(), {folder.write("kernel.cl", source).string(), "-o", listing});
    const bool built = run_logged(log, command) &&
                       (!assembles(card) || run_logged(log, {CROSS_PTXAS, "-v", "-arch=sm_90",
                                                             listing, "-o", listing + ".cubin"}));
    const std::string messages = read_small_file(log, largest_listing).value_or("");
    if (!built) return {concat("does not compile:\n", messages.substr(0, 2000))};
    const std::string text = read_small_file(listing, largest_listing).value() + messages;
    return card.family == Card::Family::r600     ? read_r600(text)
           : card.family == Card::Family::amdgcn ? read_amdgcn(text)
                                                 : read_ptx(text);
}

}  // namespace

std::vector<Card> cards() {
    using Family = Card::Family;
    const auto amd = [](const std::string& chip) {
        return std::vector<std::string>{"-nogpulib", "-target", "amdgcn-mesa-mesa3d",
                                        "-mcpu=" + chip};
    };
    const std::string vega_library = "gfx906-amdgcn-mesa-mesa3d.bc";
    return {
        // Four of Cayman's 128 registers are kept for a clause's temporaries.
        {"Cayman",
         named_profile("cayman"),
         Family::r600,
         {"-target", "r600", "-mcpu=cayman"},
         "cayman-r600--.bc",
         124},
        {"Tahiti", portable_profile(named_profile("gcn")), Family::amdgcn, amd("tahiti"),
         "tahiti-amdgcn-mesa-mesa3d.bc", 256},
        {"Vega", named_profile("gcn"), Family::amdgcn, amd("gfx906"), vega_library, 256},
        {"RDNA2", named_profile("rdna"), Family::amdgcn, amd("gfx1030"), vega_library, 256},
        {"Fermi",
         named_profile("fermi"),
         Family::ptx,
         {"-target", "nvptx--nvidiacl", "-march=sm_20"},
         "nvptx--nvidiacl.bc",
         63},
        {"Hopper",
         named_profile("nvidia"),
         Family::ptx,
         {"-target", "nvptx64--nvidiacl", "-march=sm_86", "-Xclang", "-target-feature", "-Xclang",
          "+ptx75"},
         "nvptx64--nvidiacl.bc",
         255},
    };
}

Compiled compile_for(const Card& card, const std::string& source, int language) {
    // Clang takes 64-bit integers on any target, but Catalyst does not.
    const std::string checked =
        card.profile.has_int64
            ? source
            : "#pragma GCC poison long ulong long2 ulong2 long4 ulong4 upsample\n" + source;
    const std::vector<std::string> command = clang_command(card, language);
    std::string key = concat(CROSS_PTXAS, checked);
    for (const std::string& word : command) key += word;
    const auto entry =
        std::filesystem::path(environment("CLPRIM_CROSS_CACHE").value_or(CROSS_CACHE)) /
        digest(key);
    if (const auto kept = read_small_file(entry, largest_listing)) {
        return {"",
                {largest_after(*kept, "registers "), largest_after(*kept, "local "),
                 largest_after(*kept, "spilled ")}};
    }
    Compiled compiled = run_compilers(card, checked, command);
    const Resources& used = compiled.resources;
    if (compiled.failure.empty()) {
        replace_file(entry, concat("registers ", used.registers, " local ", used.local_bytes,
                                   " spilled ", used.spilled_bytes));
    }
    return compiled;
}

}  // namespace clprim::test
