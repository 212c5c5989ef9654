#pragma once

#include <clprim/context.hpp>

#include <functional>

#include "bench/cases.hpp"

namespace clprim::bench {

/// The job as a call of clprim on one copy of its data: on the host arrays if `on_host`.
using LibraryCall = std::function<Usage(const DataCopy&)>;
LibraryCall library_call(const Job& job, const Context& context, bool on_host = false);

}  // namespace clprim::bench
