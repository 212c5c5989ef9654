#pragma once

#include <clprim/call.hpp>
#include <clprim/context.hpp>

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/layout.hpp"
#include "check/expectation.hpp"
#include "check/host_array.hpp"

namespace clprim {

/// Where a trial puts an array.
struct Placement {
    /// Elements between an aligned address and the first.
    std::size_t offset = 0;
    /// Unused elements after each position of the first axis, given two axes or more.
    std::size_t padding = 0;
    bool on_host = false;
};

struct TrialOptions {
    Call call = {};
    /// A case with a larger array is skipped: a simulator needs that.
    std::size_t max_elements = static_cast<std::size_t>(-1);
    /// False where the context only records plans, and there is no result to check.
    bool check_results = true;
};

/// A simulator is too slow for more than a few thousand elements.
bool is_simulator(const Device& device);
TrialOptions trial_options_for(const Device& device);

/// Thrown for an array past `max_elements`.
struct TooLargeForTrial {
    std::size_t elements;
};

/// A result, and what the host reference said of it.
struct CheckedOutput {
    HostArray result;
    Expectation expected;
};

/// One run of a case. Every array that it hands out has guard bytes before it, after it and in its
/// padding; they, and the inputs, must be unchanged at the end.
class Trial {
public:
    Trial(Context context, std::uint64_t seed, const TrialOptions& options = {});

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const Call& call() const { return options_.call; }
    [[nodiscard]] Random& random() { return random_; }

    View input(const HostArray& values, const Placement& placement = {});
    View output(Type type, const Shape& shape, const Placement& placement = {});
    /// An output that starts out as `values`.
    View in_place(const HostArray& values, const Placement& placement = {});

    /// Waits for the queue, and reads an array that this trial handed out.
    HostArray read(const View& view);
    /// Notes a failure unless `view` holds what `reference` gives.
    void expect(const View& view, const std::function<Expectation()>& reference);

    /// Checks the guards, and returns the first failure; empty if there was none.
    std::string finish();
    [[nodiscard]] std::vector<CheckedOutput>& outputs() { return outputs_; }

private:
    struct Allocation {
        View view;
        /// Of the array within `initial`.
        Layout layout;
        bool written;
        std::vector<std::byte> initial;
        std::vector<std::byte> host;
        std::shared_ptr<_cl_mem> buffer;
    };

    View place(const HostArray& values, const Placement& placement, bool written);
    std::vector<std::byte> contents(const Allocation& allocation);
    void fail_with(const std::string& failure);

    Context context_;
    TrialOptions options_;
    Random random_;
    std::deque<Allocation> allocations_;
    std::vector<CheckedOutput> outputs_;
    std::string failure_;
};

}  // namespace clprim
