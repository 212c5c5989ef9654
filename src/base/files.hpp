#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clprim {

/// The whole of a regular file, unless it is unreadable or longer than `limit`.
std::optional<std::string> read_small_file(const std::filesystem::path& path, std::size_t limit);

/// Makes the folder if need be, and replaces the file in one step, so that a reader sees the old
/// contents or the new. False on any failure, which leaves the old file.
bool replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace clprim
