#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plan/profile.hpp"

namespace clprim {

/// A parameter of a planner that changes speed, and nothing else beyond the stated error bound.
struct Knob {
    /// Such as "scan.group_size". Tuning files store it, so it keeps its meaning for good.
    std::string name;
    /// Every value that the planner takes for the profile.
    std::vector<std::size_t> choices;
    /// The benchmark case whose time it is chosen by.
    std::string benchmark;
};

struct Tuning {
    std::string origin = "default";
    std::map<std::string, std::size_t, std::less<>> values;

    /// The tuned value of a knob, or the planner's own choice.
    [[nodiscard]] std::size_t value_or(std::string_view knob, std::size_t fallback) const {
        const auto found = values.find(knob);
        return found == values.end() ? fallback : found->second;
    }
};

/// The knobs of every primitive that matter on `profile`.
std::vector<Knob> knobs_for(const Profile& profile);

}  // namespace clprim
