#pragma once

// The C++ form of the arguments that the primitives share.

#include <clprim/call.hpp>
#include <clprim/context.hpp>
#include <clprim/scalar.hpp>
#include <clprim/view.hpp>

#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "c/boundary.hpp"

struct clprim_context {
    clprim::Context context;
    /// Every string of a state that was given out.
    mutable std::set<std::string> texts = {};
    mutable std::mutex texts_mutex = {};
};

namespace clprim::c {

enum class Access { read, write };

Type to_type(std::string_view name, clprim_type type);
View to_view(std::string_view name, const clprim_view* view, Access access);
std::optional<View> to_optional_view(std::string_view name, const clprim_view* view, Access access);
Scalar to_scalar(std::string_view name, const clprim_scalar* scalar);

/// Sets the type, rank and shape of the caller's view.
void set_layout(std::string_view name, clprim_view* view, Type type, const Shape& shape,
                std::size_t record_size = 0);

using Primitive = std::function<Usage(const Context&, const Call&)>;
void run_primitive(const clprim_context* context, const clprim_call* call,
                   const Primitive& primitive);

/// The body of every primitive. `work` takes the context and the call, and returns the usage.
template <typename Work>
clprim_status run(const clprim_context* context, const clprim_call* call, Work work) noexcept {
    return guarded([&] { run_primitive(context, call, std::ref(work)); });
}

}  // namespace clprim::c
