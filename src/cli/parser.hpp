#pragma once

#include <span>

#include "cli/command.hpp"

namespace clprim::cli {

/// Runs the command that `words` name, or prints help or the version.
Exit dispatch(std::span<const Command> commands, const std::vector<std::string>& words);

}  // namespace clprim::cli
