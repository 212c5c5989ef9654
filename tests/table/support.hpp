#pragma once

#include <clprim/transpose.hpp>

#include <vector>

#include "api/engine.hpp"
#include "base/layout.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "check/table/trials.hpp"
#include "support/devices.hpp"

namespace clprim::imaging {

/// Each device's first setup.
inline std::vector<const test::Setup*> own_setups() {
    std::vector<const test::Setup*> own;
    for (const test::Setup& setup : test::setups()) {
        const Device& device = setup.context.device();
        if (own.empty() || own.back()->context.device().handle != device.handle)
            own.push_back(&setup);
    }
    return own;
}

/// For what compiles programs of its own: every setup in a whole run, and none in a core run.
inline std::vector<const test::Setup*> sampled_setups() {
    if (test::core_only()) {
        test::note_skipped("images beyond the core programs");
        return {};
    }
    if (!test::run_all()) return own_setups();
    std::vector<const test::Setup*> all;
    for (const test::Setup& setup : test::setups()) all.push_back(&setup);
    return all;
}

/// A simulator spends about a second on every twenty rows of a table.
inline bool skipped_as_slow() {
    const bool slow = is_simulator(test::default_context().device()) && !test::run_all();
    if (slow) test::note_skipped("many images in a simulator");
    return slow;
}

inline bool has_cpu_body(const Context& context) {
    return Engine::of(context).target()->profile.body == Body::cpu;
}

inline test::Setup with_largest_buffer(const test::Setup& setup, std::size_t bytes) {
    return {concat(setup.label, ", buffers of ", bytes),
            test::altered_context(setup.context,
                                  [&](Target& target) { target.profile.max_buffer = bytes; })};
}

/// An array whose element (y, x) is `value(y, x)`.
template <typename Value>
HostArray image_of(Type type, std::size_t height, std::size_t width, Value value) {
    HostArray image(type, {height, width});
    for (std::size_t index = 0; index < height * width; ++index) {
        image.set_real(index, static_cast<double>(value(index / width, index % width)));
    }
    return image;
}

inline HostArray level_image(Type type, std::size_t height, std::size_t width, double level) {
    return image_of(type, height, width, [&](std::size_t, std::size_t) { return level; });
}

}  // namespace clprim::imaging
