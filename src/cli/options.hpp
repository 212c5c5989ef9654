#pragma once

// Options that several commands share.

#include <clprim/context.hpp>
#include <clprim/type.hpp>
#include <optional>

#include "cli/command.hpp"

namespace clprim::cli {

/// --device, --profile, --reproducible and --json.
std::vector<Parameter> device_parameters();
Parameter json_parameter();
Parameter type_parameter(std::string help);

ContextOptions context_options(const Arguments& arguments);
/// Prints what the context set aside on opening, such as a damaged tuning file.
Context open_context(const Arguments& arguments);
/// The value of --dtype.
std::optional<Type> chosen_type(const Arguments& arguments);

}  // namespace clprim::cli
