#pragma once

#include <doctest/doctest.h>

#include <array>

#include "api/engine.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "check/matvec/cases.hpp"
#include "support/devices.hpp"

namespace clprim::test {

/// Products whose programs the core cases build anyway: between them, every kernel that multiplies.
inline constexpr std::array<MatvecTrial, 3> core_products{{
    {Format::q4_k, 16, 2048},
    {Format::q4_k, 17, 512, 8},
    {Format::q4_k, 17, 256, 65, Precision::fast},
}};

/// On every setup when `run_all()`, and otherwise on the first.
inline void check_sampled(const Case& checked) {
    run_all() ? check_everywhere(checked) : check_case(checked, setups().front());
}

inline HostArray random_x(Random& random, const MatvecTrial& product) {
    return random_array(random, Type::f32, {product.vectors.value_or(1), product.columns});
}

/// Whether a case with this many values is too slow for the device, which is then noted.
inline bool too_slow(const Context& context, std::size_t values) {
    const bool slow = is_simulator(context.device()) && values > 20000;
    if (slow) note_skipped("too many weights for a simulator");
    return slow;
}

}  // namespace clprim::test
