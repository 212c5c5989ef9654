#include "generate/source.hpp"

#include <set>
#include <stdexcept>

#include "base/lines.hpp"
#include "base/text.hpp"
#include "generate/templates.hpp"

namespace clprim {
namespace {

const std::string* find_definition(const Recipe::Definitions& definitions, std::string_view name) {
    for (const auto& [defined, value] : definitions) {
        if (defined == name) return &value;
    }
    return nullptr;
}

std::string_view template_text(std::string_view path) {
    for (const Template& candidate : embedded_templates()) {
        if (candidate.path == path) return candidate.text;
    }
    throw std::logic_error(concat("there is no kernel template ", path));
}

/// The name in an `#include "name"` line, or nothing.
std::string_view included_name(std::string_view line) {
    constexpr std::string_view directive = "#include \"";
    if (!line.starts_with(directive)) return {};
    line.remove_prefix(directive.size());
    return line.substr(0, line.find('"'));
}

class SourceWriter {
public:
    explicit SourceWriter(const Recipe& recipe) : recipe_(recipe) {}

    std::string write() {
        mark(1, "prelude");
        for (const auto& [name, value] : recipe_.macros) {
            text_ += concat("#define ", name, " ", value, "\n");
        }
        include("common/base.cl");
        mark(1, "prelude-types");
        for (const auto& [name, spelling] : recipe_.types) {
            text_ += concat("typedef ", spelling, " ", name, ";\n");
        }
        include(recipe_.root);
        return std::move(text_);
    }

private:
    void mark(std::size_t line, std::string_view file) {
        text_ += concat("#line ", line, " \"", file, "\"\n");
    }

    void include(std::string_view name) {
        if (const std::string* supplied = find_definition(recipe_.supplied_files, name)) {
            mark(1, name);
            text_ += concat(*supplied, "\n");
            return;
        }
        const std::string* chosen = find_definition(recipe_.chosen_files, name);
        expand(chosen != nullptr ? *chosen : name);
    }

    // Expansion knows nothing of `#if`, so a file may be expanded in a branch that is not taken.
    // A `#pragma once` file is therefore included outside any conditional, or picked by `choose`.
    void expand(std::string_view path) {
        if (expanded_once_.contains(path)) return;
        mark(1, path);
        std::size_t number = 0;
        bool moved = false;
        for (const std::string_view line : split(template_text(path), '\n')) {
            ++number;
            if (line == "#pragma once") {
                expanded_once_.insert(path);
                text_ += '\n';
            } else if (const std::string_view name = included_name(line); !name.empty()) {
                include(name);
                mark(number + 1, path);
                moved = true;
            } else {
                text_ += concat(line, '\n');
                // A marker inside a skipped branch is skipped too.
                if (moved && (line.starts_with("#el") || line.starts_with("#endif"))) {
                    mark(number + 1, path);
                }
            }
        }
    }

    const Recipe& recipe_;
    std::set<std::string_view> expanded_once_;
    std::string text_;
};

}  // namespace

std::string generate_source(const Recipe& recipe) { return SourceWriter(recipe).write(); }

std::string build_options(const Recipe& recipe) {
    // Without -w some drivers count their warnings on the caller's terminal.
    return concat("-cl-std=CL", recipe.language / 100, ".", recipe.language / 10 % 10, " -w");
}

}  // namespace clprim
