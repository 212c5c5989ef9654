#include "c/arguments.hpp"

namespace clprim::c {
namespace {

// 0 is kept for a type that was never set.
constexpr clprim_type from_type(Type type) { return static_cast<clprim_type>(type) + 1; }
static_assert(from_type(Type::u8) == CLPRIM_U8 && from_type(Type::record) == CLPRIM_RECORD);
static_assert(Shape::max_rank == CLPRIM_MAX_RANK);

View dense_view_of(const clprim_view& view, Type type, const Shape& shape, Access access) {
    if (view.data == nullptr) return {view.buffer, type, shape, view.offset};
    const void* data = static_cast<const std::byte*>(view.data) + view.offset;
    return access == Access::read ? View::host(data, type, shape)
                                  : View::host(const_cast<void*>(data), type, shape);
}

View with_pitch(std::string_view name, const View& view, std::size_t pitch) {
    if (pitch == 0 || view.shape().rank() == 0) return view;
    Shape strides = view.strides();
    require(pitch >= strides[0], name, " has a pitch of ", pitch, " bytes, less than a row of ",
            strides[0]);
    strides[0] = pitch;
    return view.with_strides(strides);
}

}  // namespace

Type to_type(std::string_view name, clprim_type type) {
    require(type >= CLPRIM_U8 && type <= CLPRIM_RECORD, name, " has a type of ", type,
            ", which is none of CLPRIM_U8 to CLPRIM_RECORD");
    return static_cast<Type>(type - 1);
}

View to_view(std::string_view name, const clprim_view* view, Access access) {
    const clprim_view given = read_struct(name, view);
    require(given.rank <= Shape::max_rank, name, " has a rank of ", given.rank, ", above ",
            Shape::max_rank);
    require(given.data == nullptr || given.buffer == nullptr, name, " has both data and a buffer");
    require(given.pitch == 0 || given.strides == nullptr, name, " has both a pitch and strides");
    const Type type = to_type(name, given.type);
    View dense = dense_view_of(given, type, Shape(std::span(given.shape, given.rank)), access);
    if (type == Type::record) {
        require(given.record_size > 0, name, " holds records, but has no record_size");
        dense = dense.as_records(given.record_size);
    }
    if (given.strides == nullptr) return with_pitch(name, dense, given.pitch);
    return dense.with_strides(Shape(std::span(given.strides, given.rank)));
}

std::optional<View> to_optional_view(std::string_view name, const clprim_view* view,
                                     Access access) {
    if (view == nullptr) return std::nullopt;
    return to_view(name, view, access);
}

Scalar to_scalar(std::string_view name, const clprim_scalar* scalar) {
    const clprim_scalar given = read_struct(name, scalar);
    const Type type = to_type(name, given.type);
    return {type, given.value, type == Type::record ? given.record_size : size_of(type)};
}

void set_layout(std::string_view name, clprim_view* view, Type type, const Shape& shape,
                std::size_t record_size) {
    clprim_view changed = read_struct(name, view);
    if (type == Type::record) changed.record_size = record_size;
    changed.type = from_type(type);
    changed.rank = shape.rank();
    std::copy(shape.begin(), shape.end(), changed.shape);
    write_struct(name, view, changed);
}

void run_primitive(const clprim_context* context, const clprim_call* call,
                   const Primitive& primitive) {
    const clprim_call given = read_options("call", call, {});
    require(given.wait != nullptr || given.wait_count == 0, "call has a wait_count of ",
            given.wait_count, ", but wait is NULL");
    // Checked now, since nothing may fail once the work is enqueued.
    if (given.usage != nullptr) check_struct_size("usage", given.usage->size);
    std::vector<cl_event> launches;
    const Usage usage =
        primitive(required("context", context).context,
                  {.queue = given.queue,
                   .wait = {given.wait, given.wait_count},
                   .event = given.event,
                   .launch_events = given.on_launch != nullptr ? &launches : nullptr,
                   .prepare_only = given.prepare_only});
    for (cl_event launch : launches) given.on_launch(launch, given.user_data);
    if (given.usage == nullptr) return;
    write_struct("usage", given.usage,
                 {.scratch_bytes = usage.scratch_bytes, .launches = usage.launches});
}

}  // namespace clprim::c

using namespace clprim::c;

size_t clprim_type_size(clprim_type type) {
    return or_else<size_t>(0, [&] { return clprim::size_of(to_type("", type)); });
}

const char* clprim_type_name(clprim_type type) {
    return or_else<const char*>(nullptr, [&] { return clprim::name_of(to_type("", type)).data(); });
}

clprim_type clprim_type_named(const char* name) {
    return or_else<clprim_type>(CLPRIM_TYPE_UNSET, [&] {
        return from_type(clprim::type_named(text_or_empty(name)).value());
    });
}
