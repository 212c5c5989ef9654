#include <doctest/doctest.h>

#include "softmax/calls.hpp"
#include "support/files.hpp"

namespace clprim::test {

TEST_CASE("bad arguments are refused by name, and the output is left alone") {
    const Context& context = default_context();
    std::vector<float> logits(12, 1);
    std::vector<float> out(12, 7);
    std::vector<std::int32_t> integers(12);
    const View in(logits, {3, 4});
    const View to(out, {3, 4});
    const auto refuses = [&](std::string_view cause, const View& source, const View& target,
                             const SoftmaxOptions& options = {}) {
        check_refusal(Status::invalid_argument, cause,
                      [&] { softmax(context, source, target, options); });
    };
    refuses("logits is i32", View(integers, {3, 4}), to);
    refuses("out is i32, but logits is f32", in, View(integers, {3, 4}));
    refuses("out has the shape 4 x 3, but logits has 3 x 4", in, View(out, {4, 3}));
    refuses("out is const", in, View(std::as_const(out), {3, 4}));
    refuses("logits and out overlap", to.slice(0, 0, 2), to.slice(0, 1, 2));
    refuses("axis 2 is out of range", in, to, {.axis = 2});
    refuses("axis -1 is out of range", View(logits, Shape()), View(out, Shape()));
    refuses("must be finite", in, to, {.scale = not_a_number});
    refuses("outside the range of f32", in, to, {.scale = 1e60});
    refuses("outside the range of f32", in, to, {.scale = 1e-60});
    refuses("a causal mask needs", logits, out, {.causal = true});
    refuses("mask is i32", in, to, {.mask = View(integers, {4})});
    refuses("a mask of 3 does not broadcast to logits of 3 x 4", in, to,
            {.mask = View(logits, {3})});
    refuses("does not broadcast", in, to, {.mask = View(logits, {1, 3, 4})});
    refuses("mask and out overlap", in, to, {.mask = View(out, {4})});

    const auto refuses_backward = [&](std::string_view cause, const View& result,
                                      const View& gradient, const View& target) {
        check_refusal(Status::invalid_argument, cause,
                      [&] { softmax_backward(context, result, gradient, target); });
    };
    refuses_backward("result is i32", View(integers, {3, 4}), in, to);
    refuses_backward("gradient has the shape 4", in, View(logits, {4}), to);
    refuses_backward("gradient and out overlap", in.slice(0, 0, 2), to.slice(0, 0, 2),
                     to.slice(0, 1, 2));
    CHECK(out == std::vector<float>(12, 7));
}

TEST_CASE("f64 is refused where the profile has none") {
    const Context context =
        altered_context(default_context(), [](Target& target) { target.profile.has_f64 = false; });
    std::vector<double> values(4);
    check_refusal(Status::unsupported, "f64", [&] { softmax(context, values, values); });
}

}  // namespace clprim::test
