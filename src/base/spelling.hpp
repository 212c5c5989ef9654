#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clprim {

/// "; the nearest are 'a', 'b'", to follow the news that `wanted` is not among `names`.
/// Empty if there are no names.
std::string suggest_names(std::string_view wanted, std::span<const std::string_view> names);

}  // namespace clprim
