#pragma once

#include <string>
#include <string_view>

#include "generate/recipe.hpp"

namespace clprim {

/// The whole text that the driver compiles: prelude and template, includes expanded, with `#line`
/// markers. A template that starts with `#pragma once` is expanded once.
std::string generate_source(const Recipe& recipe);

/// The compiler options that go with it.
std::string build_options(const Recipe& recipe);

/// Rewrites a compiler's log so that every place is a template's file and line, whether or not
/// the driver honoured the `#line` markers of `source`.
std::string locate_messages(std::string_view log, std::string_view source);

}  // namespace clprim
