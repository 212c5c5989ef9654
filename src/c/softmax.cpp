#include <clprim/softmax.hpp>

#include "c/arguments.hpp"

using namespace clprim::c;

clprim_status clprim_softmax(const clprim_context* context, const clprim_view* logits,
                             const clprim_view* out, const clprim_softmax_options* options,
                             const clprim_call* call) {
    return run(context, call, [&](const auto& on, const auto& when) {
        const auto given = read_options("options", options, CLPRIM_SOFTMAX_OPTIONS_INIT);
        return clprim::softmax(on, to_view("logits", logits, Access::read),
                               to_view("out", out, Access::write),
                               {.axis = given.axis,
                                .log = given.log,
                                .scale = given.scale,
                                .mask = to_optional_view("mask", given.mask, Access::read),
                                .causal = given.causal},
                               when);
    });
}

clprim_status clprim_softmax_backward(const clprim_context* context, const clprim_view* result,
                                      const clprim_view* gradient, const clprim_view* out,
                                      const clprim_softmax_backward_options* options,
                                      const clprim_call* call) {
    return run(context, call, [&](const auto& on, const auto& when) {
        const auto given = read_options("options", options, CLPRIM_SOFTMAX_BACKWARD_OPTIONS_INIT);
        return clprim::softmax_backward(
            on, to_view("result", result, Access::read),
            to_view("gradient", gradient, Access::read), to_view("out", out, Access::write),
            {.axis = given.axis, .log = given.log, .scale = given.scale}, when);
    });
}
