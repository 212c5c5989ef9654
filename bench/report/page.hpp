#pragma once

#include <span>
#include <string>

#include "bench/report/runs.hpp"

namespace clprim::bench {

/// One HTML page that needs no script and no other file.
std::string report_page(std::span<const ResultsFile> files);

}  // namespace clprim::bench
