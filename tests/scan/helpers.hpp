#pragma once

#include <doctest/doctest.h>

#include <clprim/scan.hpp>
#include <cstring>
#include <vector>

#include "api/engine.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "check/scan/cases.hpp"
#include "support/devices.hpp"

namespace clprim::test {

template <typename Result, typename Element>
std::vector<Result> scanned(const Context& context, const std::vector<Element>& in,
                            const ScanOptions& options = {}) {
    std::vector<Result> out(in.size());
    scan(context, in, out, options);
    return out;
}

template <typename Element>
bool same_bits(const std::vector<Element>& left, const std::vector<Element>& right) {
    return left.size() == right.size() &&
           std::memcmp(left.data(), right.data(), left.size() * sizeof(Element)) == 0;
}

/// `many` elements, or as many as a simulator takes.
inline std::size_t affordable(const Setup& setup, std::size_t many) {
    return is_simulator(setup.context.device()) ? std::min<std::size_t>(many, 9000) : many;
}

/// The same device, with buffers so small that host views go through it in pieces.
inline Setup with_buffers_of(const Setup& setup, std::size_t bytes) {
    return {
        concat(setup.label, ", buffers of ", bytes),
        altered_context(setup.context, [&](Target& target) { target.profile.max_buffer = bytes; })};
}

inline void check_variant(const Setup& setup, const std::string& name, const ScanKind& kind,
                          const ScanVariant& variant) {
    const auto run = [&](Trial& trial) { check_scan(trial, kind, variant); };
    check_case({name, run, false, kind.out == Type::f64}, setup);
}

}  // namespace clprim::test
