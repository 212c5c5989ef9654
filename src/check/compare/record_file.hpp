#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "check/compare/record.hpp"

namespace clprim {

/// JSON, with a line for each case.
std::string format_records(const std::vector<RunRecord>& runs);

/// Throws `Status::invalid_file` with the cause.
std::vector<RunRecord> parse_records(std::string_view text);
std::vector<RunRecord> read_records(const std::filesystem::path& path);

}  // namespace clprim
