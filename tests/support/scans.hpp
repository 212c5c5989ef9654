#pragma once

#include <doctest/doctest.h>
#include <clprim/scan.hpp>

#include <numeric>
#include <vector>

#include "api/engine.hpp"
#include "check/random.hpp"
#include "runtime/device_executor.hpp"

namespace clprim::test {

/// A u32 scan in device buffers of its own, for tests of what all calls share.
class DeviceScan {
public:
    DeviceScan(const Context& context, std::size_t size, std::uint64_t seed = 1)
        : context_(context), values_(size) {
        Random random(seed);
        for (std::uint32_t& value : values_) value = static_cast<std::uint32_t>(random.bits());
        const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        in_ = create_buffer(context.opencl_context(), flags, bytes(), values_.data());
        out_ = create_buffer(context.opencl_context(), flags, bytes(), values_.data());
    }

    [[nodiscard]] View in() const { return {in_.get(), Type::u32, {values_.size()}}; }
    [[nodiscard]] View out() const { return {out_.get(), Type::u32, {values_.size()}}; }

    Usage run(const Call& call = {}) const { return scan(context_, in(), out(), {}, call); }

    /// Whether `out` holds the input scanned `times` times, once `done` has finished.
    [[nodiscard]] bool is_right(cl_event done = nullptr, int times = 1) const {
        std::vector<std::uint32_t> result(values_.size());
        check(clEnqueueReadBuffer(context_.queue(), out_.get(), CL_TRUE, 0, bytes(), result.data(),
                                  done == nullptr ? 0 : 1, done == nullptr ? nullptr : &done,
                                  nullptr),
              "clEnqueueReadBuffer");
        std::vector<std::uint32_t> expected = values_;
        while (times-- > 0) std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
        return result == expected;
    }

private:
    [[nodiscard]] std::size_t bytes() const { return values_.size() * sizeof(std::uint32_t); }

    Context context_;
    std::vector<std::uint32_t> values_;
    Owned<cl_mem> in_;
    Owned<cl_mem> out_;
};

/// Long enough that Cayman's plan takes several launches and scratch.
constexpr std::size_t several_tiles = 300001;

inline Programs::Counts program_counts(const Context& context) {
    return Engine::of(context).device_executor().program_counts();
}

inline std::size_t scratch_allocations(const Context& context) {
    return Engine::of(context).device_executor().scratch_allocations();
}

}  // namespace clprim::test
