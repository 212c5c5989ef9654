#include <algorithm>

#include "matvec/trials.hpp"

namespace clprim::test {
namespace {

HostArray product_on(const Context& context, const HostWeights& host, const HostArray& x,
                     const Placement& placement = {}, Precision precision = Precision::high) {
    Trial trial(context, 0);
    const View y = trial.output(Type::f32, {x.shape[0], host.rows}, placement);
    matvec(context, Weights(context, host.tensor()), trial.input(x, placement), y,
           {.precision = precision});
    return trial.read(y);
}

Context reproducible_context(const Context& like, std::string_view profile = {},
                             std::uint64_t max_buffer = 0) {
    return altered_context(like, [&](Target& target) {
        Profile fitted =
            profile.empty() ? target.profile : fit_profile(named_profile(profile), target.profile);
        if (max_buffer != 0) fitted.max_buffer = max_buffer;
        target = make_target(fitted, true);
    });
}

}  // namespace

TEST_CASE("reproducible bits depend on nothing but the weights and the vector") {
    Random random(6);
    const HostWeights host = random_weights(random, Format::q4_k, 17, 512);
    const HostArray x = random_array(random, Type::f32, {15, 512});
    const Context context = reproducible_context(default_context());
    const HostArray expected = product_on(context, host, x);
    const auto same = [&](const HostArray& other) { return other.bytes == expected.bytes; };

    CHECK(same(product_on(context, host, x, {.offset = 1, .padding = 3}, Precision::fast)));
    CHECK(same(product_on(context, host, x, {.on_host = true}, Precision::exact)));
    CHECK(same(product_on(reproducible_context(context, {}, 4096), host, x, {.on_host = true})));
    for (const Setup& setup : setups()) {
        if (run_all()) CHECK(same(product_on(reproducible_context(setup.context), host, x)));
    }
    CHECK(same(product_on(reproducible_context(default_context(), "cayman"), host, x)));

    HostArray last(Type::f32, {1, 512});
    std::copy_n(x.at(14 * 512), last.bytes.size(), last.at(0));
    const HostArray alone = product_on(context, host, last);
    CHECK(std::equal(alone.bytes.begin(), alone.bytes.end(), expected.at(14 * host.rows)));
}

TEST_CASE("reproducible products take subnormal weights, activations and results as zero") {
    const std::vector<float> values{0x1p-130F, 0, 0, 0, 0x1p100F, 0, 0, 0, 0x1p-100F};
    const auto bytes = std::as_bytes(std::span(values));
    HostArray x = array_of(Type::f32, {0x1p100, 0x1p-130, 0x1p-30});
    x.shape = {1, 3};
    const HostArray y = product_on(reproducible_context(default_context()),
                                   {Format::f32, 3, 3, {bytes.begin(), bytes.end()}}, x);
    CHECK(y.bytes == std::vector<std::byte>(12));
}

TEST_CASE("the same call gives the same bits again") {
    Random random(7);
    for (const MatvecTrial& product : core_products) {
        const HostWeights host =
            random_weights(random, product.format, product.rows, product.columns);
        const HostArray x = random_x(random, product);
        for (const Setup& setup : setups()) {
            if (too_slow(setup.context, x.size() * host.rows)) continue;
            CHECK(product_on(setup.context, host, x, {}, product.precision).bytes ==
                  product_on(setup.context, host, x, {.offset = 3}, product.precision).bytes);
        }
    }
}

}  // namespace clprim::test
