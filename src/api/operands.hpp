#pragma once

#include <clprim/view.hpp>

#include <cstdint>
#include <string_view>

#include "plan/profile.hpp"
#include "runtime/executor.hpp"

namespace clprim {

/// A view that has been checked, and where it lies. It refers to the view, and must not outlive it.
struct Operand {
    std::string_view name;
    const View* view;
    /// The outermost buffer that holds it; null on the host.
    cl_mem root;
    /// Its first byte and the one past its last, in that buffer or in the host's memory.
    std::uintptr_t begin;
    std::uintptr_t end;
};

struct OperandUse {
    bool written;
    bool may_be_null;
};

Operand check_operand(std::string_view name, const View& view, OperandUse use, Executor& executor,
                      const Profile& profile);

/// What the address of each element must be a multiple of on a device.
std::size_t alignment_of(const View& view);

/// The same shape and element size, with the same steps between elements.
bool same_spacing(const View& left, const View& right);

/// Each element of one is the element of the other at the same position.
bool in_place(const Operand& left, const Operand& right);

/// Refuses operands that share memory. Regions of one image, side by side, do not.
void require_apart(const Operand& left, const Operand& right);
void require_same_or_apart(const Operand& left, const Operand& right);

/// Counts a negative axis from the end, as NumPy does.
std::size_t resolve_axis(int axis, const Shape& shape);

}  // namespace clprim
