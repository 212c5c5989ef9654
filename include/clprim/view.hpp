#pragma once

#include <clprim/export.h>
#include <clprim/handles.hpp>
#include <clprim/shape.hpp>
#include <clprim/type.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace clprim {

/// A span, a vector or an array, of elements that may be copied as bytes.
template <typename Range>
concept HostRange =
    std::is_trivially_copyable_v<typename decltype(std::span(std::declval<Range&>()))::value_type>;

/// An array in a device buffer or in host memory. It owns nothing.
///
/// A call whose views are all on the device returns without waiting. A call with a host view moves
/// the data, in pieces where the device is too small for it, and returns when the result is there.
/// Offsets, pitches and strides are in bytes. A pitch is the stride of the first axis; 0 is dense.
class CLPRIM_API View {
public:
    View(cl_mem buffer, Type type, const Shape& shape, std::size_t offset = 0,
         std::size_t pitch = 0);

    /// Host elements as one row. Const elements can only be read.
    template <HostRange Range>
    View(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): a View is no HostRange
        : View(range, Shape{std::span(range).size()}) {}

    template <HostRange Range>
    View(Range&& range, const Shape& shape, std::size_t pitch = 0)
        : View(of_span(std::span(range), shape, pitch)) {}

    /// Host memory by address, as for f16 and bf16, which C++ has no type for.
    static View host(void* data, Type type, const Shape& shape, std::size_t pitch = 0);
    static View host(const void* data, Type type, const Shape& shape, std::size_t pitch = 0);

    /// The same memory with any stride for each axis.
    [[nodiscard]] View with_strides(const Shape& strides) const;
    /// The same memory as dense records of `size` bytes each.
    [[nodiscard]] View as_records(std::size_t size) const;
    /// `count` positions along `axis`, from `first` on.
    [[nodiscard]] View slice(std::size_t axis, std::size_t first, std::size_t count) const;

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] std::size_t element_size() const { return element_size_; }
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] const Shape& strides() const { return strides_; }
    [[nodiscard]] bool on_host() const { return on_host_; }
    /// False for const host memory.
    [[nodiscard]] bool writable() const { return writable_; }
    /// Of a device view.
    [[nodiscard]] cl_mem buffer() const { return buffer_; }
    [[nodiscard]] std::size_t offset() const { return offset_; }
    /// The first element of a host view.
    [[nodiscard]] const void* data() const { return data_; }

private:
    template <typename Element, std::size_t Extent>
    static View of_span(std::span<Element, Extent> elements, const Shape& shape,
                        std::size_t pitch) {
        return host(elements.data(), type_of<Element>(), shape)
            .fitted(sizeof(Element), pitch, elements.size_bytes());
    }

    [[nodiscard]] View fitted(std::size_t element_size, std::size_t pitch, std::size_t room) const;
    void lay_out(std::size_t pitch);

    Type type_;
    std::size_t element_size_;
    Shape shape_;
    Shape strides_;
    cl_mem buffer_ = nullptr;
    std::size_t offset_ = 0;
    const void* data_ = nullptr;
    /// Bytes that may be reached from `data_`, where a span told us.
    std::size_t room_ = static_cast<std::size_t>(-1);
    bool on_host_ = false;
    bool writable_ = true;
};

}  // namespace clprim
