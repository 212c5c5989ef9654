#include "api/engine.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "runtime/device_executor.hpp"

namespace clprim {
namespace {

constexpr std::size_t max_kept_plans = 2048;
constexpr std::size_t max_kept_transfer_buffers = 8;
constexpr std::size_t max_kept_transfer_bytes = 256 << 20;

}  // namespace

Engine::Engine(std::unique_ptr<Executor> executor, Target target)
    : executor_(std::move(executor)), target_(std::make_shared<const Target>(std::move(target))) {}

Engine& Engine::of(const Context& context) {
    require(context.engine_ != nullptr, "the context has been moved from");
    return *context.engine_;
}

Context Engine::make_context(std::unique_ptr<Executor> executor, Target target) {
    return Context(std::make_shared<Engine>(std::move(executor), std::move(target)));
}

DeviceExecutor& Engine::device_executor() const {
    return dynamic_cast<DeviceExecutor&>(*executor_);
}

std::shared_ptr<const Target> Engine::target() const {
    const std::lock_guard lock(mutex_);
    return target_;
}

void Engine::set_target(Target target) {
    const std::lock_guard lock(mutex_);
    target_ = std::make_shared<const Target>(std::move(target));
    executables_.clear();
}

void Engine::add_note(std::string note) {
    const std::lock_guard lock(mutex_);
    notes_.push_back(std::move(note));
}

std::vector<std::string> Engine::notes() const {
    const std::lock_guard lock(mutex_);
    return notes_;
}

std::shared_ptr<const Executable> Engine::prepare(const AnyProblem& problem) {
    std::unique_lock lock(mutex_);
    if (const auto known = executables_.find(problem); known != executables_.end())
        return known->second;
    const std::shared_ptr<const Target> target = target_;
    lock.unlock();
    auto executable = std::make_shared<const Executable>(build_or_fall_back(problem, *target));
    lock.lock();
    if (executables_.size() >= max_kept_plans) executables_.clear();
    if (target == target_) executables_.emplace(problem.kept(), executable);
    return executable;
}

Executable Engine::build_or_fall_back(const AnyProblem& problem, const Target& target) {
    try {
        return build_fitting(problem, target);
    } catch (const Error& error) {
        // A caller's expression is only to blame if it fails in the portable dialect too.
        const bool from_compiler =
            error.status() == Status::build_failed || error.status() == Status::invalid_argument;
        if (!from_compiler || target.profile.dialect == Dialect::local_memory) throw;
        Target portable = make_target(portable_profile(target.profile), target.reproducible);
        Executable executable = build_fitting(problem, portable);
        add_note(concat("the ", name_of(target.profile.dialect),
                        " dialect was given up for the portable one: ", error.what()));
        set_target(std::move(portable));
        return executable;
    }
}

Executable Engine::build_fitting(const AnyProblem& problem, Target target) {
    Profile& profile = target.profile;
    for (;;) {
        Plan plan = problem.plan(target);
        check_limits(plan, profile);
        Executable executable = executor_->build(std::move(plan));
        if (executable.exceeded_group_size == 0) return executable;
        if (target.reproducible) {
            fail(Status::unsupported, "reproducible results need work-groups of ",
                 profile.max_group_size, ", and the driver allows this kernel ",
                 executable.exceeded_group_size);
        }
        profile.max_group_size = std::bit_floor(executable.exceeded_group_size);
        profile.lanes = std::min(profile.lanes, profile.max_group_size);
        target.tuning = {};
    }
}

Engine::TransferBuffer Engine::take_transfer_buffer(std::size_t bytes) {
    {
        const std::lock_guard lock(mutex_);
        auto best = transfer_buffers_.end();
        for (auto kept = transfer_buffers_.begin(); kept != transfer_buffers_.end(); ++kept) {
            if (kept->bytes >= bytes &&
                (best == transfer_buffers_.end() || kept->bytes < best->bytes))
                best = kept;
        }
        if (best != transfer_buffers_.end()) {
            TransferBuffer taken = std::move(*best);
            transfer_buffers_.erase(best);
            return taken;
        }
    }
    return {executor_->allocate(bytes), bytes};
}

void Engine::return_transfer_buffer(TransferBuffer buffer) {
    const std::lock_guard lock(mutex_);
    transfer_buffers_.push_back(std::move(buffer));
    std::size_t total = 0;
    for (const TransferBuffer& kept : transfer_buffers_) total += kept.bytes;
    while (total > max_kept_transfer_bytes ||
           transfer_buffers_.size() > max_kept_transfer_buffers) {
        total -= transfer_buffers_.front().bytes;
        transfer_buffers_.erase(transfer_buffers_.begin());
    }
}

}  // namespace clprim
