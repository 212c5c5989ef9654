#pragma once

#include "plan/table/table.hpp"

namespace clprim::imaging {

/// The band method over some buffers.
struct Pass {
    TableProblem problem;
    /// False only scans each row, and adds the row above to the first.
    bool downward;
    Argument pixels;
    Argument table;
    Argument above;
};

void add_pass(Plan& plan, const Pass& pass, const Target& target);

}  // namespace clprim::imaging
