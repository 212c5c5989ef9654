#include "plan/tuning_file.hpp"

#include <charconv>
#include <set>

#include "base/text.hpp"

namespace clprim {
namespace {

constexpr std::string_view tuning_magic = "clprim tuning ";
constexpr std::string_view tuning_version = "1";

class TuningParser {
public:
    explicit TuningParser(std::string_view text) : rest_(text) {}

    TuningFile parse() {
        if (!rest_.starts_with(tuning_magic)) fail(Status::invalid_file, "it is not a tuning file");
        const std::string_view version = next_line().substr(tuning_magic.size() - 1);
        if (trimmed(version) != tuning_version) {
            fail(Status::invalid_file, "it has version ", quote(trimmed(version)),
                 ", and this release reads version ", tuning_version);
        }
        for (std::string_view line = next_line(); line != "end"; line = next_line()) {
            if (!line.empty() && !line.starts_with('#')) read_setting(line);
        }
        if (!trimmed(rest_).empty()) refuse("there is more after 'end'");
        if (file_.device.empty() || file_.profile.empty())
            fail(Status::invalid_file, "it does not name its device and its profile");
        return file_;
    }

private:
    static std::string_view trimmed(std::string_view text) {
        constexpr std::string_view blanks = " \t\r\n";
        text = text.substr(0, text.find_last_not_of(blanks) + 1);
        return text.empty() ? text : text.substr(text.find_first_not_of(blanks));
    }

    template <typename... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(Status::invalid_file, "line ", line_number_, ": ", parts...);
    }

    std::string_view next_line() {
        if (rest_.empty())
            fail(Status::invalid_file, "it is cut short: its last line is not 'end'");
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        ++line_number_;
        return trimmed(line);
    }

    void read_setting(std::string_view line) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) refuse(quote(line), " is not NAME = VALUE");
        const std::string_view name = trimmed(line.substr(0, equals));
        const std::string_view value = trimmed(line.substr(equals + 1));
        if (!seen_.insert(name).second) refuse(quote(name), " is given twice");
        if (name == "device") {
            file_.device = value;
        } else if (name == "driver") {
            file_.driver = value;
        } else if (name == "profile") {
            file_.profile = value;
        } else {
            const char* end = value.data() + value.size();
            const auto read = std::from_chars(value.data(), end, file_.values[std::string(name)]);
            if (read.ec != std::errc() || read.ptr != end)
                refuse(quote(value), " is not a whole number");
        }
    }

    std::string_view rest_;
    std::size_t line_number_ = 0;
    std::set<std::string_view> seen_;
    TuningFile file_;
};

}  // namespace

TuningFile parse_tuning(std::string_view text) { return TuningParser(text).parse(); }

std::string tuning_text(const TuningFile& file) {
    std::string text = concat(tuning_magic, tuning_version, "\ndevice = ", file.device, '\n');
    if (!file.driver.empty()) text += concat("driver = ", file.driver, '\n');
    text += concat("profile = ", file.profile, '\n');
    for (const auto& [name, value] : file.values) text += concat(name, " = ", value, '\n');
    return text + "end\n";
}

}  // namespace clprim
