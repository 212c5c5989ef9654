#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>

#include "base/numbers.hpp"

namespace clprim {
namespace {

constexpr std::size_t max_workspaces = 32;
constexpr std::size_t max_workspaces_of_a_queue = 8;

bool is_free(const Workspace& workspace, const Chain& chain) {
    cl_event use = workspace.last_use.get();
    const auto waiting = chain.waiting();
    return use == nullptr || std::find(waiting.begin(), waiting.end(), use) != waiting.end() ||
           query<cl_int>("clGetEventInfo", clGetEventInfo, use,
                         CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

/// Up to an eighth more, so that a problem that keeps growing allocates seldom.
std::size_t with_headroom(std::size_t bytes) {
    return round_up(std::max<std::size_t>(bytes, 1),
                    std::max<std::size_t>(std::bit_floor(bytes) / 8, 4096));
}

}  // namespace

Workspace& ScratchPool::acquire(const Plan& plan, cl_program owner, Chain& chain) {
    workspaces_.splice(workspaces_.end(), workspaces_, find_or_add(chain));
    Workspace& workspace = workspaces_.back();
    if (workspace.scratch.size() < plan.scratch_bytes.size())
        workspace.scratch.resize(plan.scratch_bytes.size());
    for (std::size_t slot = 0; slot < plan.scratch_bytes.size(); ++slot) {
        Workspace::Region& region = workspace.scratch[slot];
        if (region.buffer && region.bytes >= plan.scratch_bytes[slot]) continue;
        region = {};
        // Headroom must not take a large buffer past the device's limit.
        constexpr std::size_t large = 64 << 20;
        const std::size_t asked = plan.scratch_bytes[slot];
        const std::size_t bytes = asked < large ? with_headroom(asked) : asked;
        region = {create_buffer(context_, CL_MEM_READ_WRITE, bytes), bytes};
        ++allocations_;
    }
    if (plan.status_bytes > 0) fit_status(workspace.status[owner], plan.status_bytes);
    return workspace;
}

std::list<Workspace>::iterator ScratchPool::find_or_add(Chain& chain) {
    auto oldest = workspaces_.end();
    std::size_t busy = 0;
    for (auto workspace = workspaces_.begin(); workspace != workspaces_.end(); ++workspace) {
        if (workspace->queue.get() != chain.queue()) continue;
        if (is_free(*workspace, chain)) return workspace;
        if (busy++ == 0) oldest = workspace;
    }
    if (busy >= max_workspaces_of_a_queue) {
        chain.also_wait_for(oldest->last_use.get());
        return oldest;
    }
    if (workspaces_.size() >= max_workspaces) workspaces_.pop_front();
    return workspaces_.insert(workspaces_.end(), Workspace{retain(chain.queue())});
}

void ScratchPool::fit_status(Workspace::Region& region, std::size_t bytes) {
    if (region.bytes >= bytes && region.epoch < max_epoch) return;
    std::vector<std::byte> zeros(with_headroom(bytes));
    region = {create_buffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, zeros.size(),
                            zeros.data()),
              zeros.size()};
    ++allocations_;
}

}  // namespace clprim
