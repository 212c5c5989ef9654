#pragma once

#include <clprim/context.hpp>

#include "bench/job.hpp"

namespace clprim::bench {

/// The host's part of a repeated call, timed while the queue is stalled.
struct HostTime {
    Contender ours;
    /// The least that the driver takes for the same launches: enqueueing them, with their arguments
    /// already set.
    Contender driver;
};

/// With the plans that `like` makes.
HostTime host_time(const Job& job, const Context& like);

}  // namespace clprim::bench
