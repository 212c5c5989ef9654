#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clprim {

// Program binaries on disk. An entry holds its whole key and a digest of the binary, so a clash of
// file names, a damaged file and another version's file are all misses. Neither call fails.

std::optional<std::string> load_cached(const std::string& folder, std::string_view key);
void store_cached(const std::string& folder, std::string_view key, std::string_view binary);

}  // namespace clprim
