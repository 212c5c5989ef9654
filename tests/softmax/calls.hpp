#pragma once

#include <clprim/softmax.hpp>

#include <limits>
#include <vector>

#include "base/system.hpp"
#include "check/softmax/cases.hpp"
#include "check/softmax/reference.hpp"
#include "support/devices.hpp"

namespace clprim::test {

constexpr double infinite = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Softmax through host views.
inline HostArray softmax_of(const Context& context, const HostArray& logits,
                            const SoftmaxOptions& options = {}) {
    HostArray out(logits.type, logits.shape);
    softmax(context, logits.view(), out.view(), options);
    return out;
}

/// Notes a skip where the setup's device is a simulator.
inline bool too_slow(const Setup& setup) {
    if (is_simulator(setup.context.device())) note_skipped(setup.label + ": too large to simulate");
    return is_simulator(setup.context.device());
}

/// The setups of one profile, on each device.
inline std::vector<Setup> setups_like(std::string_view profile) {
    std::vector<Setup> chosen;
    for (const Setup& setup : setups()) {
        if (setup.label.ends_with(profile)) chosen.push_back(setup);
    }
    return chosen;
}

}  // namespace clprim::test
