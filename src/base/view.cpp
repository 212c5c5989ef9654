#include <clprim/view.hpp>

#include "base/layout.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

void require_room(const View& view, std::size_t room) {
    const std::size_t bytes = span_bytes(layout_of(view));
    require(bytes <= room, "a view of ", view.shape(), " needs ", bytes,
            " bytes, but its span holds ", room);
}

}  // namespace

View::View(cl_mem buffer, Type type, const Shape& shape, std::size_t offset, std::size_t pitch)
    : type_(type), element_size_(size_of(type)), shape_(shape), buffer_(buffer), offset_(offset) {
    lay_out(pitch);
}

View View::host(const void* data, Type type, const Shape& shape, std::size_t pitch) {
    View view(nullptr, type, shape, 0, pitch);
    view.data_ = data;
    view.on_host_ = true;
    view.writable_ = false;
    return view;
}

View View::host(void* data, Type type, const Shape& shape, std::size_t pitch) {
    View view = host(static_cast<const void*>(data), type, shape, pitch);
    view.writable_ = true;
    return view;
}

View View::with_strides(const Shape& strides) const {
    require(strides.rank() == shape_.rank(), "a view of ", shape_.rank(), " axes was given ",
            strides.rank(), " strides");
    View view = *this;
    view.strides_ = strides;
    require_room(view, room_);
    return view;
}

View View::as_records(std::size_t size) const {
    require(size > 0, "a record needs at least one byte");
    View view = fitted(size, 0, room_);
    view.type_ = Type::record;
    return view;
}

View View::slice(std::size_t axis, std::size_t first, std::size_t count) const {
    require(axis < shape_.rank(), "cannot slice axis ", axis, " of ", shape_.rank(), " axes");
    require(first <= shape_[axis] && count <= shape_[axis] - first, "cannot slice ", count,
            " positions from ", first, " on of an axis of ", shape_[axis]);
    View view = *this;
    view.shape_[axis] = count;
    if (view.shape_.elements() == 0) return view;
    const std::size_t skip = checked_product(first, strides_[axis]);
    if (on_host_) {
        view.data_ = static_cast<const std::byte*>(data_) + skip;
        view.room_ -= skip;
    } else {
        view.offset_ = checked_sum(offset_, skip);
    }
    return view;
}

View View::fitted(std::size_t element_size, std::size_t pitch, std::size_t room) const {
    View view = *this;
    view.element_size_ = element_size;
    view.room_ = room;
    view.lay_out(pitch);
    require_room(view, room);
    return view;
}

void View::lay_out(std::size_t pitch) {
    strides_ = dense_strides(shape_, element_size_);
    if (pitch == 0 || shape_.rank() == 0) return;
    require(pitch >= strides_[0], "a pitch of ", pitch, " bytes is less than a row of ",
            strides_[0]);
    strides_[0] = pitch;
}

}  // namespace clprim
