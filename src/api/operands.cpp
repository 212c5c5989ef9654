#include "api/operands.hpp"

#include <algorithm>

#include "base/layout.hpp"
#include "base/text.hpp"
#include "plan/target.hpp"

namespace clprim {
namespace {

/// True when every axis steps over all that the axes with smaller strides reach.
bool elements_are_distinct(const View& view) {
    const Shape& shape = view.shape();
    const Shape& strides = view.strides();
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        std::size_t reach = view.element_size();
        for (std::size_t other = 0; other < shape.rank(); ++other) {
            if (other != axis && strides[other] <= strides[axis])
                reach += (shape[other] - 1) * strides[other];
        }
        if (shape[axis] > 1 && strides[axis] < reach) return false;
    }
    return true;
}

void require_aligned(std::string_view name, const View& view) {
    const std::size_t alignment = alignment_of(view);
    require(view.offset() % alignment == 0, name, " has an offset of ", view.offset(),
            " bytes, which is no multiple of ", alignment);
    for (std::size_t axis = 0; axis < view.shape().rank(); ++axis) {
        require(view.shape()[axis] == 1 || view.strides()[axis] % alignment == 0, name,
                " has a stride of ", view.strides()[axis], " bytes, which is no multiple of ",
                alignment);
    }
}

/// Whether both repeat with one pitch, in columns that do not meet.
bool side_by_side(const Operand& left, const Operand& right) {
    if (left.view->shape().rank() == 0 || right.view->shape().rank() == 0) return false;
    const std::size_t pitch = left.view->strides()[0];
    if (pitch == 0 || pitch != right.view->strides()[0]) return false;
    const auto width = [](const Operand& operand) {
        return span_bytes(layout_of(operand.view->slice(0, 0, 1)));
    };
    const std::size_t gap = (right.begin % pitch + pitch - left.begin % pitch) % pitch;
    return gap >= width(left) && pitch - gap >= width(right);
}

bool overlap(const Operand& left, const Operand& right) {
    return left.root == right.root && left.begin < right.end && right.begin < left.end &&
           !side_by_side(left, right);
}

}  // namespace

Operand check_operand(std::string_view name, const View& view, OperandUse use, Executor& executor,
                      const Profile& profile) {
    require_supported(view.type(), profile);
    require(view.element_size() > 0, name,
            " holds records, but was not given their size with as_records");
    const std::size_t bytes = span_bytes(layout_of(view));
    const Operand nowhere{name, &view, nullptr, 0, 0};
    if (bytes == 0) return nowhere;
    require(!use.written || view.writable(), name, " is const, but is written");
    require(!use.written || elements_are_distinct(view), name,
            " is written, but its strides make elements overlap");
    if (view.on_host()) {
        if (view.data() == nullptr && use.may_be_null) return nowhere;
        require(view.data() != nullptr, name, " is a null pointer");
        const auto begin = reinterpret_cast<std::uintptr_t>(view.data());
        return {name, &view, nullptr, begin, checked_sum(begin, bytes)};
    }

    require_aligned(name, view);
    const std::size_t end = checked_sum(view.offset(), bytes);
    // Half the range, so that a 32-bit index may step past the end without wrapping.
    constexpr std::size_t limit_of_32_bits = std::size_t{1} << 31;
    if (profile.address_bits == 32 && end > limit_of_32_bits) {
        fail(Status::unsupported, name, " ends at byte ", end, ", past the ", limit_of_32_bits,
             " that 32-bit addresses allow");
    }
    if (view.buffer() == nullptr && use.may_be_null) return nowhere;
    require(view.buffer() != nullptr, name, " has a null buffer");
    const BufferFacts facts = executor.describe(view.buffer());
    require(facts.in_this_context, name, " is in a buffer of another OpenCL context");
    require(end <= facts.bytes, name, " ends at byte ", end, " of a buffer of ", facts.bytes);
    require(use.written ? facts.writable : facts.readable, name,
            use.written ? " is in a read-only buffer" : " is in a write-only buffer");
    require(facts.aligned || profile.body == Body::cpu, name,
            " is in host memory that is not aligned to 16 bytes, which the profile ", profile.name,
            " needs");
    return {name, &view, facts.root, facts.origin + view.offset(), facts.origin + end};
}

std::size_t alignment_of(const View& view) {
    const std::size_t size = view.element_size();
    return size & (0 - size);
}

bool same_spacing(const View& left, const View& right) {
    if (left.shape() != right.shape() || left.element_size() != right.element_size()) return false;
    for (std::size_t axis = 0; axis < left.shape().rank(); ++axis) {
        if (left.shape()[axis] > 1 && left.strides()[axis] != right.strides()[axis]) return false;
    }
    return true;
}

bool in_place(const Operand& left, const Operand& right) {
    return left.begin != left.end && left.root == right.root && left.begin == right.begin &&
           left.end == right.end && same_spacing(*left.view, *right.view);
}

void require_apart(const Operand& left, const Operand& right) {
    require(!overlap(left, right), left.name, " and ", right.name, " overlap");
}

void require_same_or_apart(const Operand& left, const Operand& right) {
    require(in_place(left, right) || !overlap(left, right), left.name, " and ", right.name,
            " overlap without being the same elements");
}

std::size_t resolve_axis(int axis, const Shape& shape) {
    const auto rank = static_cast<int>(shape.rank());
    require(axis >= -rank && axis < rank, "axis ", axis, " is out of range for an array with ",
            rank, rank == 1 ? " axis" : " axes");
    return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

}  // namespace clprim
