#include "check/trial.hpp"

#include <algorithm>
#include <stdexcept>

#include "api/engine.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

constexpr std::size_t guard_bytes = 256;
// As a float or a half it is a NaN, so a stray read spoils the result too.
constexpr std::byte guard{0xff};
// Unlike the guard, so that an element that was never written is not taken for a NaN.
constexpr std::byte unwritten{0x5a};

}  // namespace

bool is_simulator(const Device& device) { return device.platform == "Oclgrind"; }

TrialOptions trial_options_for(const Device& device) {
    constexpr std::size_t simulator_elements = 4200;
    return is_simulator(device) ? TrialOptions{.max_elements = simulator_elements} : TrialOptions{};
}

Trial::Trial(Context context, std::uint64_t seed, const TrialOptions& options)
    : context_(std::move(context)), options_(options), random_(seed) {}

View Trial::input(const HostArray& values, const Placement& placement) {
    return place(values, placement, false);
}

View Trial::output(Type type, const Shape& shape, const Placement& placement) {
    HostArray values(type, shape);
    std::fill(values.bytes.begin(), values.bytes.end(), unwritten);
    return place(values, placement, true);
}

View Trial::in_place(const HostArray& values, const Placement& placement) {
    return place(values, placement, true);
}

View Trial::place(const HostArray& values, const Placement& placement, bool written) {
    if (values.size() > options_.max_elements) throw TooLargeForTrial{values.size()};
    const Layout dense = layout_of(values.view());
    Layout layout = dense;
    layout.offset = guard_bytes + placement.offset * layout.element_size;
    if (layout.shape.rank() > 1) layout.strides[0] += placement.padding * layout.element_size;

    Allocation& allocation = allocations_.emplace_back(Allocation{values.view(), layout, written});
    allocation.initial.assign(layout.offset + span_bytes(layout) + guard_bytes, guard);
    copy_elements(dense, values.bytes.data(), layout, allocation.initial.data());
    if (placement.on_host) {
        allocation.host = allocation.initial;
        allocation.view =
            View::host(allocation.host.data() + layout.offset, layout.type, layout.shape);
    } else {
        Executor& executor = Engine::of(context_).executor();
        allocation.buffer = executor.allocate(allocation.initial.size());
        // Oclgrind gives a new buffer the stale, shorter shadow of a released one, and then reports
        // its tail as uninitialised. So there none is released.
        if (options_.check_results && is_simulator(context_.device())) {
            clRetainMemObject(allocation.buffer.get());
        }
        Chain chain = executor.start({.queue = call().queue});
        executor.write(allocation.buffer.get(), 0, allocation.initial, chain);
        chain.wait();
        allocation.view = View(allocation.buffer.get(), layout.type, layout.shape, layout.offset);
    }
    if (layout.type == Type::record)
        allocation.view = allocation.view.as_records(layout.element_size);
    return allocation.view = allocation.view.with_strides(layout.strides);
}

std::vector<std::byte> Trial::contents(const Allocation& allocation) {
    if (!allocation.buffer) return allocation.host;
    Executor& executor = Engine::of(context_).executor();
    Chain chain = executor.start({.queue = call().queue});
    check(clFinish(chain.queue()), "clFinish");
    std::vector<std::byte> bytes(allocation.initial.size());
    executor.read(allocation.buffer.get(), 0, bytes, chain);
    return bytes;
}

HostArray Trial::read(const View& view) {
    for (const Allocation& allocation : allocations_) {
        if (allocation.view.buffer() != view.buffer() || allocation.view.data() != view.data())
            continue;
        HostArray result(view.type(), view.shape(), view.element_size());
        if (!options_.check_results) return result;
        Layout layout = layout_of(view);
        if (view.on_host()) layout.offset = allocation.layout.offset;
        copy_elements(layout, contents(allocation).data(), layout_of(result.view()),
                      result.bytes.data());
        return result;
    }
    throw std::logic_error("the view is not one of the trial's");
}

void Trial::expect(const View& view, const std::function<Expectation()>& reference) {
    if (!options_.check_results) return;
    const CheckedOutput& output = outputs_.emplace_back(CheckedOutput{read(view), reference()});
    if (const auto mismatch = find_mismatch(output.result, output.expected)) {
        fail_with(outputs_.size() == 1 ? *mismatch
                                       : concat("output ", outputs_.size() - 1, ": ", *mismatch));
    }
}

std::string Trial::finish() {
    if (!options_.check_results) return {};
    for (std::size_t index = 0; index < allocations_.size(); ++index) {
        const Allocation& allocation = allocations_[index];
        std::vector<std::byte> bytes = contents(allocation);
        if (allocation.written) {
            copy_elements(allocation.layout, allocation.initial.data(), allocation.layout,
                          bytes.data());
        }
        const auto changed =
            std::mismatch(bytes.begin(), bytes.end(), allocation.initial.begin()).first;
        if (changed == bytes.end()) continue;
        fail_with(concat(
            allocation.written ? "a guard of output array " : "input array ", index,
            " changed at byte ",
            changed - bytes.begin() - static_cast<std::ptrdiff_t>(allocation.layout.offset)));
    }
    return failure_;
}

void Trial::fail_with(const std::string& failure) {
    if (failure_.empty()) failure_ = failure;
}

}  // namespace clprim
