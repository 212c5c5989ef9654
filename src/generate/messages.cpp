#include <charconv>
#include <optional>

#include "base/lines.hpp"
#include "base/text.hpp"
#include "generate/source.hpp"

namespace clprim {
namespace {

/// Where a line of generated source came from.
struct Origin {
    std::string_view file;
    std::size_t line = 0;
    std::string_view text;
};

/// A file and line that a compiler's message names, and the characters that name them.
struct Mention {
    std::string_view file;
    std::size_t line = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
};

std::vector<Origin> origins_of(std::string_view source) {
    constexpr std::string_view marker = "#line ";
    std::vector<Origin> origins;
    Origin next{"prelude", 1, {}};
    for (const std::string_view line : split(source, '\n')) {
        if (line.starts_with(marker) && line.ends_with('"')) {
            origins.push_back({next.file, 0, line});
            std::from_chars(line.data() + marker.size(), line.data() + line.size(), next.line);
            next.file = line.substr(line.find('"') + 1);
            next.file = next.file.substr(0, next.file.find('"'));
        } else {
            origins.push_back({next.file, next.line++, line});
        }
    }
    return origins;
}

/// Reads the number that follows `separator` at `position`, and the file name before it.
std::optional<Mention> mention_at(std::string_view message, std::size_t position,
                                  std::string_view separator) {
    Mention mention;
    const char* last = message.data() + message.size();
    const auto [end, error] =
        std::from_chars(message.data() + position + separator.size(), last, mention.line);
    if (error != std::errc() || end == last || *end != ':') return std::nullopt;
    mention.begin = message.rfind(' ', position) + 1;
    mention.end = static_cast<std::size_t>(end - message.data());
    mention.file = message.substr(mention.begin, position - mention.begin);
    if (mention.file.starts_with('"')) mention.file.remove_prefix(1);
    return mention;
}

/// Clang's drivers write `file:12:3:`, Catalyst `"file", line 12:`.
std::optional<Mention> find_mention(std::string_view message) {
    for (const std::string_view separator : {"\", line ", ":"}) {
        for (std::size_t position = message.find(separator); position != std::string_view::npos;
             position = message.find(separator, position + 1)) {
            if (const auto mention = mention_at(message, position, separator)) return mention;
        }
    }
    return std::nullopt;
}

const Origin* find_origin(const std::vector<Origin>& origins, const Mention& mention) {
    for (const Origin& origin : origins) {
        if (origin.file == mention.file && origin.line == mention.line) return &origin;
    }
    // A name that is none of ours is the driver's for the whole source, or one of its headers.
    const bool whole_source = !mention.file.ends_with(".h") && mention.file != "<built-in>";
    const bool in_range = mention.line >= 1 && mention.line <= origins.size();
    return whole_source && in_range ? &origins[mention.line - 1] : nullptr;
}

}  // namespace

std::string locate_messages(std::string_view log, std::string_view source) {
    const std::vector<Origin> origins = origins_of(source);
    std::string located;
    for (const std::string_view message : split(log, '\n')) {
        const auto mention = find_mention(message);
        const Origin* origin = mention ? find_origin(origins, *mention) : nullptr;
        if (origin == nullptr) {
            located += concat(message, '\n');
            continue;
        }
        located += concat(message.substr(0, mention->begin), origin->file, ':', origin->line,
                          message.substr(mention->end), '\n');
        const bool quoted = log.find(concat('\n', origin->text, '\n')) != std::string_view::npos;
        if (!quoted) located += concat("    ", origin->text, '\n');
    }
    while (located.ends_with('\n')) located.pop_back();
    return located;
}

}  // namespace clprim
