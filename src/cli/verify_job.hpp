#pragma once

// What `clprim verify --library` hands to the verifier.

#include "cli/json.hpp"

namespace clprim::cli {

/// The sources of the catalogue's plans, each with its distinct launches. An empty `profile` means
/// all, and vendors' dialects become their portable twins.
Json library_sources(const std::string& profile, bool reproducible,
                     const std::vector<std::string>& case_prefixes);

}  // namespace clprim::cli
