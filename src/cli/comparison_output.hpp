#pragma once

#include <string>

#include "check/compare/comparison.hpp"

namespace clprim::cli {

// The first `runs_here` runs were made on this machine.
std::string comparison_text(const Comparison& comparison, std::size_t runs_here);
std::string comparison_json(const Comparison& comparison, std::size_t runs_here);

}  // namespace clprim::cli
