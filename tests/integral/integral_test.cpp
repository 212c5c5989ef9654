#include <doctest/doctest.h>
#include <opencv2/imgproc.hpp>

#include <cstring>

#include "table/support.hpp"

namespace clprim::imaging {
namespace {

int depth_of(Type type) {
    return type == Type::u8    ? CV_8U
           : type == Type::i16 ? CV_16S
           : type == Type::u16 ? CV_16U
           : type == Type::i32 ? CV_32S
                               : CV_64F;
}

Expectation copy_of(const cv::Mat& matrix, Type type, const Shape& shape) {
    HostArray values(type, shape);
    REQUIRE(matrix.total() * matrix.elemSize() == values.bytes.size());
    std::memcpy(values.bytes.data(), matrix.data, values.bytes.size());
    return {values};
}

void compare_with_opencv(Trial& trial, const ImageSpec& spec, Type type) {
    HostArray image = random_image(trial.random(), spec);
    const Shape shape = table_shape(spec.shape, true);
    const View table = trial.output(type, shape);
    const View squared = trial.output(Type::f64, shape);
    const View tilted = trial.output(type, shape);
    summed_area_table(trial.context(), trial.input(image), table,
                      {.padded = true, .squared = squared, .tilted = tilted}, trial.call());

    const cv::Mat pixels(static_cast<int>(spec.shape[0]), static_cast<int>(spec.shape[1]),
                         CV_MAKETYPE(depth_of(spec.type), static_cast<int>(spec.shape[2])),
                         image.bytes.data());
    cv::Mat their_table;
    cv::Mat their_squared;
    cv::Mat their_tilted;
    cv::integral(pixels, their_table, their_squared, their_tilted, depth_of(type), CV_64F);
    trial.expect(table, [&] { return copy_of(their_table, type, shape); });
    trial.expect(squared, [&] { return copy_of(their_squared, Type::f64, shape); });
    trial.expect(tilted, [&] { return copy_of(their_tilted, type, shape); });
}

}  // namespace

TEST_CASE("padded, squared and tilted tables equal cv::integral value for value") {
    struct Kind {
        Type pixel;
        Type sum;
        std::size_t channels;
    };
    std::vector<Kind> kinds{{Type::u8, Type::i32, 1}};
    if (test::run_all()) kinds.push_back({Type::i16, Type::f64, 3});
    const std::vector<std::pair<std::size_t, std::size_t>> sizes{
        {1, 1}, {1, 9}, {9, 1}, {2, 2}, {16, 16}, {70, 33}, {19, 90}};
    for (const test::Setup* setup : own_setups()) {
        for (const Kind& kind : kinds) {
            for (const auto& [height, width] : sizes) {
                const ImageSpec spec{kind.pixel, {height, width, kind.channels}};
                test::check_case({concat("cv::integral of ", spec.shape),
                                  [&](Trial& trial) { compare_with_opencv(trial, spec, kind.sum); },
                                  false, true},
                                 *setup);
            }
        }
    }
}

}  // namespace clprim::imaging
