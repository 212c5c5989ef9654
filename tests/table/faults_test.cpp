// Faults that other libraries have shipped, and the promises that guard against their kind.
#include <doctest/doctest.h>

#include <cmath>
#include <tuple>

#include "table/support.hpp"

namespace clprim::imaging {
namespace {

void check_sampled(const std::string& name, const std::function<void(Trial&)>& run) {
    for (const test::Setup* setup : sampled_setups()) test::check_case({name, run}, *setup);
}

void expect_box(Trial& trial, const HostArray& image, const BoxOptions& options,
                const HostArray& expected) {
    const View source = trial.input(image);
    const View out = trial.output(box_type(image.type, image.shape, options), image.shape);
    box(trial.context(), source, out, options, trial.call());
    trial.expect(out, [&] { return Expectation{expected}; });
}

}  // namespace

TEST_CASE("the padded table of ones is y * x at every width to 130") {
    if (skipped_as_slow()) return;
    for (std::size_t width = 1; width <= 130; ++width) {
        test::check_everywhere(
            {concat("ones, 16 x ", width), [&](Trial& trial) {
                 const View table = trial.output(Type::u32, {17, width + 1});
                 summed_area_table(trial.context(),
                                   trial.input(level_image(Type::u8, 16, width, 1)), table,
                                   {.padded = true}, trial.call());
                 trial.expect(table, [&] {
                     return Expectation{image_of(Type::u32, 17, width + 1, std::multiplies())};
                 });
             }});
    }
}

TEST_CASE("the squared table of 182 x 182 of 255 passes 2^31") {
    check_sampled("squares", [](Trial& trial) {
        const HostArray image = level_image(Type::u8, 182, 182, 255);
        const Type type = squared_table_type(image.type, image.shape);
        const View squared = trial.output(type, image.shape);
        summed_area_table(trial.context(), trial.input(image), trial.output(Type::u32, image.shape),
                          {.squared = squared}, trial.call());
        const HostArray expected = image_of(type, 182, 182, [](std::size_t y, std::size_t x) {
            return (y + 1) * (x + 1) * 255 * 255;
        });
        CHECK(expected.real(expected.size() - 1) == 2153888100.0);
        trial.expect(squared, [&] { return Expectation{expected}; });
    });
}

TEST_CASE("default types change exactly where a sum could overflow") {
    using enum Type;
    CHECK(table_type(u8, {257, 65537}) == u32);
    CHECK(table_type(u8, {1, 257 * 65537 + 1}) == u64);
    CHECK(table_type(u8, {1000, 2160, 3840, 4}) == u32);
    CHECK(table_type(u16, {1, 65537}) == u32);
    CHECK(table_type(u16, {1, 65538}) == u64);
    CHECK(table_type(i16, {256, 256}) == i32);
    CHECK(table_type(i16, {1, 65537}) == i64);
    CHECK(table_type(i32, {1, 1}) == i32);
    CHECK(table_type(i32, {65536, 65536}) == i64);
    CHECK(table_type(i32, {65536, 65537}) == f64);
    CHECK(table_type(f32, {65536, 65537}) == f32);
    CHECK(squared_table_type(u8, {1, 66051}) == u32);
    CHECK(squared_table_type(u8, {1, 66052}) == u64);
    CHECK(squared_table_type(i32, {1, 3}) == u64);
    CHECK(squared_table_type(i32, {2, 2}) == f64);
    CHECK(box_type(u16, {4000, 4000}, {256, 256}) == u32);
    CHECK(box_type(u16, {4000, 4000}, {257, 256}) == u64);
    CHECK(box_type(u16, {4, 4}, {4000, 4000}) == u32);
    CHECK(box_type(i32, {4, 4}, {3, 3, BoxStatistic::mean}) == f32);
    CHECK(box_type(f64, {4, 4}, {3, 3, BoxStatistic::stddev}) == f64);
}

TEST_CASE("a box of radius 0 leaves 257 x 257 of 255 as it is") {
    test::check_everywhere({"radius 0", [](Trial& trial) {
                                const HostArray image = level_image(Type::f32, 257, 257, 255);
                                expect_box(trial, image, {1, 1, BoxStatistic::mean}, image);
                            }});
    check_sampled("radius 0 of bytes", [](Trial& trial) {
        expect_box(trial, level_image(Type::u8, 257, 257, 255), {1, 1, BoxStatistic::mean},
                   level_image(Type::f32, 257, 257, 255));
    });
}

TEST_CASE("a level image has no deviation, however bright") {
    for (const Type type : {Type::i32, Type::f32}) {
        check_sampled("level", [&](Trial& trial) {
            expect_box(trial, level_image(type, 30, 41, -2147483000.0),
                       {9, 13, BoxStatistic::stddev}, level_image(Type::f32, 30, 41, 0));
        });
    }
}

TEST_CASE("the deviation of a window whose sums pass 64 bits is exact") {
    // Each window is the whole image, half at each end of the type's range.
    for (const auto& [type, low, high] :
         {std::tuple{Type::i32, -0x1p31, 0x1p31 - 1}, std::tuple{Type::u16, 0.0, 65535.0}}) {
        const HostArray image = image_of(type, 400, 400, [low = low, high = high](auto y, auto x) {
            return (y + x) % 2 == 0 ? low : high;
        });
        const double deviation = (high - low) / 2;
        check_sampled("extremes", [&](Trial& trial) {
            const View out = trial.output(Type::f32, image.shape);
            box(trial.context(), trial.input(image), out, {801, 801, BoxStatistic::stddev},
                trial.call());
            trial.expect(out, [&] {
                return Expectation{level_image(Type::f64, 400, 400, deviation),
                                   std::vector(image.size(), 0x1p-20 * deviation)};
            });
        });
    }
}

TEST_CASE("a huge pixel or a NaN touches only the windows that hold it") {
    const auto near = [](std::size_t y, std::size_t x) { return y >= 3 && y <= 5 && x <= 3; };
    for (const double odd : {1e30, std::nan("")}) {
        test::check_everywhere(
            {concat("one pixel of ", odd), [&](Trial& trial) {
                 HostArray image = level_image(Type::f32, 20, 30, 0);
                 image.set_real(4 * 30 + 1, odd);
                 image.set_real(19 * 30 + 29, 1e-20);
                 const View out = trial.output(Type::f32, image.shape);
                 box(trial.context(), trial.input(image), out, {5, 3, BoxStatistic::mean},
                     trial.call());
                 trial.expect(out, [&] {
                     Expectation expected{
                         image_of(Type::f64, 20, 30, [&](std::size_t y, std::size_t x) {
                             if (near(y, x))
                                 return odd /
                                        static_cast<double>(3 * std::min<std::size_t>(x + 3, 5));
                             return y < 18 || x < 27
                                        ? 0
                                        : 1e-20 / static_cast<double>((21 - y) * (32 - x));
                         })};
                     for (std::size_t index = 0; index < image.size(); ++index) {
                         expected.tolerances.push_back(1e-6 * expected.values.real(index));
                     }
                     return expected;
                 });
             }});
    }
}

TEST_CASE("21 x 21 transposed in place is as out of place") {
    const auto number = [](std::size_t y, std::size_t x) { return 21 * y + x; };
    test::check_everywhere(
        {"in place", [&](Trial& trial) {
             const View square = trial.in_place(image_of(Type::u32, 21, 21, number));
             transpose(trial.context(), square, square, {}, trial.call());
             trial.expect(square, [&] {
                 return Expectation{image_of(Type::u32, 21, 21, [&](std::size_t y, std::size_t x) {
                     return number(x, y);
                 })};
             });
         }});
}

TEST_CASE("a table that has wrapped still gives the sums that fit its type") {
    check_sampled("wrapped", [](Trial& trial) {
        const View table = trial.output(Type::u16, {100, 150});
        summed_area_table(trial.context(), trial.input(level_image(Type::u16, 100, 150, 255)),
                          table, {}, trial.call());
        HostArray corner = array_of(Type::i32, {130, 80, 16, 16});
        corner.shape = {1, 4};
        const View sum = trial.output(Type::u16, {1});
        rectangle_sums(trial.context(), table, trial.input(corner), sum, {}, trial.call());
        trial.expect(sum, [] { return Expectation{array_of(Type::u16, {256 * 255})}; });
    });
}

}  // namespace clprim::imaging
