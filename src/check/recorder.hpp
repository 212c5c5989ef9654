#pragma once

#include <clprim/context.hpp>

#include <functional>
#include <vector>

#include "check/catalogue.hpp"
#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clprim {

struct RecordedOperand {
    /// Operands with the same number are the same buffer; 0 is a null buffer.
    std::size_t buffer = 0;
    std::size_t bytes = 0;
};

struct RecordedPlan {
    Plan plan;
    std::vector<RecordedOperand> operands;
};

/// The plans that `calls` would run on `target`. The context that it is given has no device and
/// makes no OpenCL call; what is read from it is zero.
std::vector<RecordedPlan> record_plans(const Target& target,
                                       const std::function<void(const Context&)>& calls);

/// The plans of a case; none if the target must skip it.
std::vector<RecordedPlan> record_plans(const Target& target, const Case& recorded);

}  // namespace clprim
