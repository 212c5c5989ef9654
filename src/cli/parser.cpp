#include "cli/parser.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/lines.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"

namespace clprim::cli {
namespace {

std::string key_of(const Parameter& parameter) {
    return std::string(split(parameter.names, ',').back());
}

void declare(CLI::App& app, const Parameter& parameter) {
    using Count = Parameter::Count;
    if (parameter.names.starts_with('-') && parameter.value.empty()) {
        app.add_flag(parameter.names)->description(parameter.help)->disable_flag_override();
        return;
    }
    CLI::Option* option = app.add_option(parameter.names)->description(parameter.help);
    option->type_name(parameter.value)->required(parameter.count == Count::required);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (parameter.count == Count::many) option->expected(1, -1)->allow_extra_args();
}

void check_values(const Parameter& parameter, const std::vector<std::string>& values) {
    const bool takes_one =
        parameter.count <= Parameter::Count::required && !parameter.value.empty();
    require(!takes_one || values.size() == 1, key_of(parameter), " is given more than once");
    const std::vector<std::string_view> choices = split(parameter.value, '|');
    for (const std::string& value : values) {
        require(
            choices.size() < 2 || std::find(choices.begin(), choices.end(), value) != choices.end(),
            key_of(parameter), " must be one of ", parameter.value, ", not ", quote(value));
    }
}

void refuse_extra_words(const CLI::App& app, const Command& command) {
    std::vector<std::string> extra = app.remaining();
    std::erase(extra, "--");
    if (extra.empty()) return;
    const std::string& word = extra.front();
    require(word.starts_with('-'), command.name, " was given one argument too many: ", quote(word));
    std::vector<std::string_view> names;
    for (const Parameter& parameter : command.parameters) {
        if (parameter.names.starts_with('-')) names.push_back(split(parameter.names, ',').back());
    }
    fail(Status::invalid_argument, command.name, " has no option ", quote(word),
         suggest_names(word, names));
}

Exit run_command(const Command& command, const std::vector<std::string>& words) {
    CLI::App app(command.summary, "clprim " + command.name);
    app.allow_extras()->allow_windows_style_options(false);
    app.set_help_flag("-h,--help", "Print this help");
    std::string footer = "Example:";
    for (const std::string_view line : split(command.example, '\n')) footer += concat("\n  ", line);
    app.footer(footer);
    for (const Parameter& parameter : command.parameters) declare(app, parameter);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return Exit::fine;
    } catch (const CLI::ParseError& error) {
        refuse_extra_words(app, command);
        fail(Status::invalid_argument, printable(error.what()), "; see clprim ", command.name,
             " --help");
    }
    refuse_extra_words(app, command);

    Arguments arguments;
    arguments.words = words;
    for (const Parameter& parameter : command.parameters) {
        const std::vector<std::string>& values = app.get_option(key_of(parameter))->results();
        if (values.empty()) continue;
        check_values(parameter, values);
        arguments.set(key_of(parameter), values);
    }
    return command.run(arguments);
}

std::string overview(std::span<const Command> commands) {
    std::string text =
        "Scan, summed-area tables, softmax and quantized matvec on any OpenCL device\n"
        "Usage: clprim COMMAND [OPTIONS]\n\nCommands:\n";
    for (const Command& command : commands) {
        text += fmt::format("  {:12}{}\n", command.name, command.summary);
    }
    return text +
           "\nclprim COMMAND --help describes one; clprim --version prints the version.\n\n"
           "Example:\n  echo 3 1 4 1 5 | clprim scan - --reverse\n";
}

}  // namespace

Exit dispatch(std::span<const Command> commands, const std::vector<std::string>& words) {
    require(!words.empty(), "no command was given; clprim --help lists them");
    const std::string& name = words.front();
    if (name == "help" && words.size() > 1) return dispatch(commands, {words[1], "--help"});
    if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
        print(name == "--version" ? "clprim " CLPRIM_VERSION "\n" : overview(commands));
        return Exit::fine;
    }
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (command.name == name) return run_command(command, {words.begin() + 1, words.end()});
        names.emplace_back(command.name);
    }
    require(!name.starts_with('-'), "the command comes first, then options such as ", quote(name),
            "; clprim --help lists the commands");
    fail(Status::invalid_argument, "there is no command ", quote(name), suggest_names(name, names));
}

}  // namespace clprim::cli
