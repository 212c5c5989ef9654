#include "bench/host_time.hpp"

#include <utility>

#include "api/engine.hpp"
#include "base/text.hpp"
#include "bench/library_calls.hpp"
#include "runtime/device_executor.hpp"

namespace clprim::bench {
namespace {

/// Keeps the first plan that it runs.
class Watcher final : public DeviceExecutor {
public:
    explicit Watcher(cl_command_queue queue) : DeviceExecutor(queue, "") {}

    void run(const Executable& executable, std::span<const cl_mem> operands,
             Chain& chain) override {
        DeviceExecutor::run(executable, operands, chain);
        if (seen_.kernels.empty()) seen_ = executable;
    }

    [[nodiscard]] std::size_t launches() const { return seen_.kernels.size(); }

    /// With bare driver calls, after an event if given one.
    void launch_again(cl_event after) const {
        for (std::size_t index = 0; index < launches(); ++index) {
            const Grid& grid = seen_.plan.launches[index].grid;
            const bool waits = after != nullptr;
            check(clEnqueueNDRangeKernel(queue(), seen_.kernels[index]->handle.get(), 3, nullptr,
                                         grid.items().data(), grid.group_size.data(), waits ? 1 : 0,
                                         waits ? &after : nullptr, nullptr),
                  "clEnqueueNDRangeKernel");
        }
    }

private:
    Executable seen_;
};

Runner stalled_runner(const Context& context, const Watcher& watcher, std::function<void()> call) {
    // Few enough that no driver's queue fills up while it is stalled.
    constexpr std::size_t calls = 32;
    const auto gate = std::make_shared<Owned<cl_event>>();
    const auto open_gate = [gate] {
        if (*gate) clSetUserEventStatus(std::exchange(*gate, nullptr).get(), CL_COMPLETE);
    };
    Runner runner{.calls = calls};
    runner.hold = [=, &watcher] {
        *gate = create("clCreateUserEvent", clCreateUserEvent, context.opencl_context());
        watcher.launch_again(gate->get());
    };
    runner.run = [=, call = std::move(call)] {
        try {
            for (std::size_t done = 0; done < calls; ++done) call();
        } catch (...) {
            open_gate();
            throw;
        }
    };
    runner.wait = [=] {
        open_gate();
        context.finish();
    };
    return runner;
}

}  // namespace

HostTime host_time(const Job& job, const Context& like) {
    auto executor = std::make_unique<Watcher>(like.queue());
    const Watcher& watcher = *executor;
    const Context context = Engine::make_context(std::move(executor), *Engine::of(like).target());
    const auto call = [&job, call = library_call(job, context)] { call(job.copies[0]); };
    call();

    Runner ours = stalled_runner(context, watcher, call);
    ours.fetch = job.download_result;
    Runner driver = stalled_runner(context, watcher, [&watcher] { watcher.launch_again(nullptr); });
    driver.fetch = job.download_result;
    return {
        {"clprim", "", [ours] { return ours; }},
        {"ceiling", concat("bare launches: ", watcher.launches()), [driver] { return driver; }}};
}

}  // namespace clprim::bench
