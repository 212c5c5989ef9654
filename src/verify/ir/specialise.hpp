#pragma once

#include "verify/ir/program.hpp"

namespace clprim::verify {

/// Folds what the launch fixes, and empties the blocks that it never reaches. Returns a range for
/// each register.
std::vector<Range> fold_constants(Program& program);

/// The `counter < limit` in the loop's header on which all of its other blocks depend, if any.
const Instruction* find_loop_test(const Program& program, const Loop& loop);

/// Moves into registers each private object that is only accessed at fixed places within it.
void promote_objects(Program& program, const std::vector<Range>& ranges);

}  // namespace clprim::verify
