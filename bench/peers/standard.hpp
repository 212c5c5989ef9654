#pragma once

// The standard library's scan. The command has it built in; the module `std` has it again, for this
// processor and with a parallel policy.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>

#include "bench/job.hpp"

namespace clprim::bench {

/// Calls `action` with a zero of the scan's element type.
template <typename Action>
auto with_scan_type(const Task& task, const Action& action) {
    if (task.input == Type::u32) return action(std::uint32_t{});
    return task.input == Type::u64 ? action(std::uint64_t{}) : action(float{});
}

template <typename... Policy>
Runner standard_scan(const Job& job, const Policy&... policy) {
    return with_scan_type(job.task, [&]<typename Number>(Number) {
        return job.on_host([task = job.task, policy...](const DataCopy& arrays) {
            const Number* in = arrays.in.as<Number>();
            auto* out = arrays.out.as<Number>();
            const std::size_t count = task.columns;
            if (task.segmented) {
                std::transform(in, in + count, arrays.flags.as<std::uint8_t>(), out,
                               [sum = Number{}](Number value, std::uint8_t is_head) mutable {
                                   return sum = is_head != 0 ? value : sum + value;
                               });
            } else if (task.backward) {
                std::inclusive_scan(policy..., std::reverse_iterator(in + count),
                                    std::reverse_iterator(in), std::reverse_iterator(out + count));
            } else {
                std::inclusive_scan(policy..., in, in + count, out);
            }
        });
    });
}

void offer_serial_standard(const Job& job, std::vector<Contender>& contenders);

}  // namespace clprim::bench
