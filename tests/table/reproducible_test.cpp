#include <doctest/doctest.h>

#include "table/support.hpp"

namespace clprim::imaging {
namespace {

using ImageCall = std::function<void(const Context&, const View& in, const View& out)>;

std::vector<std::byte> bits_of(const Context& context, const ImageCall& call,
                               const HostArray& image, const Placement& placement = {}) {
    Trial trial(context, 0);
    const View out = trial.output(Type::f32, image.shape, placement);
    call(context, trial.input(image, placement), out);
    return trial.read(out).bytes;
}

Context reproducible_like(const Context& context, std::string_view profile) {
    return Context(context.queue(), {.profile = std::string(profile), .reproducible = true});
}

/// Its first image is the same whatever the size of the batch. Some pixels are subnormal.
HostArray batch_of(std::size_t images) {
    Random random(7);
    HostArray batch = random_array(random, Type::f32, {images, 75, 41, 1});
    for (std::size_t index = 0; index < 100; ++index) batch.set_real(index, 1e-39);
    return batch;
}

void check_invariance(const ImageCall& call, bool cut_anywhere) {
    if (skipped_as_slow()) return;
    const HostArray image = batch_of(1);
    const Context first = reproducible_like(test::default_context(), "");
    const std::vector<std::byte> bits = bits_of(first, call, image);
    CHECK(load_real(Type::f32, bits.data()) == 0);
    CHECK(bits_of(first, call, image, {.offset = 3, .padding = 1}) == bits);
    CHECK(bits_of(first, call, image, {.offset = 1, .on_host = true}) == bits);

    const bool slow = is_simulator(first.device());
    std::vector<std::byte> batched = bits_of(first, call, batch_of(slow ? 2 : 70));
    batched.resize(bits.size());
    CHECK(batched == bits);

    if (test::core_only()) return;
    const Context small = with_largest_buffer({"", first}, 4096).context;
    CHECK(bits_of(small, call, image, {.on_host = true}) ==
          (cut_anywhere ? bits : bits_of(small, call, image)));

    for (const test::Setup* setup : own_setups()) {
        const Context other = reproducible_like(setup->context, test::run_all() ? "cayman" : "");
        CHECK(bits_of(other, call, image) == bits);
    }
}

ImageCall box_call(BoxStatistic statistic) {
    return [=](const Context& context, const View& in, const View& out) {
        box(context, in, out, {3, 4, statistic});
    };
}

}  // namespace

TEST_CASE("reproducible tables do not depend on placement, batch, profile or device") {
    for (const TableMethod method : {TableMethod::bands, TableMethod::classic}) {
        check_invariance(
            [&](const Context& context, const View& in, const View& out) {
                summed_area_table(context, in, out, {.method = method});
            },
            false);
    }
}

TEST_CASE("reproducible box filters do not depend on those either, nor on the cut") {
    check_invariance(box_call(BoxStatistic::mean), true);
    if (test::run_all()) check_invariance(box_call(BoxStatistic::stddev), true);
}

TEST_CASE("the bits of an ordinary float table do not depend on its address") {
    const Context& context = test::default_context();
    if (!has_cpu_body(context)) return test::note_skipped("only the CPU body looks at addresses");
    Random random(11);
    const HostArray image = random_array(random, Type::f32, {1450, 1451});
    const ImageCall call = [](const Context& on, const View& in, const View& out) {
        summed_area_table(on, in, out);
    };
    CHECK(bits_of(context, call, image) == bits_of(context, call, image, {3, 2, true}));
}

}  // namespace clprim::imaging
