#include "cli/command.hpp"

#include <algorithm>

#include "base/lines.hpp"
#include "base/text.hpp"
#include "io/number.hpp"

namespace clprim::cli {
namespace {

template <typename Value>
bool parse_value(std::string_view text, Value& value) {
    const auto number = io::Number::parse(text);
    return number && number->store(type_of<Value>(), &value);
}

}  // namespace

void Arguments::set(std::string name, std::vector<std::string> values) {
    values_[std::move(name)] = std::move(values);
}

bool Arguments::has(std::string_view name) const { return values_.contains(name); }

std::vector<std::string> Arguments::list(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view name, std::string_view fallback) const {
    return has(name) ? list(name).back() : std::string(fallback);
}

double Arguments::real(std::string_view name, double fallback) const {
    require(!has(name) || parse_value(text(name), fallback), name, " must be a number, not ",
            quote(text(name)));
    return fallback;
}

std::int64_t Arguments::integer(std::string_view name, std::int64_t fallback, std::int64_t least,
                                std::int64_t greatest) const {
    if (!has(name)) return fallback;
    std::int64_t value = 0;
    require(parse_value(text(name), value), name, " must be a whole number, not ",
            quote(text(name)));
    require(value >= least, name, " must be at least ", least, ", not ", value);
    require(value <= greatest, name, " must be at most ", greatest, ", not ", value);
    return value;
}

std::vector<std::size_t> Arguments::sizes(std::string_view name) const {
    std::string joined = text(name);
    std::replace(joined.begin(), joined.end(), 'x', ',');
    std::vector<std::size_t> values;
    bool is_valid = !has(name) || !(joined.empty() || joined.ends_with(','));
    for (const std::string_view part : split(joined, ',')) {
        is_valid = is_valid && parse_value(part, values.emplace_back());
    }
    require(is_valid, name, " must be whole numbers from 0 up, as in 3,4, not ", quote(text(name)));
    return values;
}

}  // namespace clprim::cli
