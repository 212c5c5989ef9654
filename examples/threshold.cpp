// Black ink on white from an unevenly lit page, by Sauvola and Pietikäinen's method: each pixel is
// held against the mean and deviation of the window round it.

#include <clprim/clprim.hpp>

#include "example.hpp"
#include "picture.hpp"

namespace {

void threshold(const std::vector<std::string>& words) {
    Picture page = read_png(words[0], PNG_FORMAT_GRAY);

    const clprim::Context context = clprim::Context::open();
    const auto around_each_pixel = [&](clprim::BoxStatistic statistic) {
        std::vector<float> values(page.pixels.size());
        clprim::box(context, {page.pixels, page.shape}, {values, page.shape},
                    {.width = 31, .height = 31, .statistic = statistic});
        return values;
    };
    const std::vector<float> mean = around_each_pixel(clprim::BoxStatistic::mean);
    const std::vector<float> deviation = around_each_pixel(clprim::BoxStatistic::stddev);

    constexpr float sensitivity = 0.2F;
    constexpr float largest_deviation = 128;
    for (std::size_t index = 0; index < page.pixels.size(); ++index) {
        const float level =
            mean[index] * (1 + sensitivity * (deviation[index] / largest_deviation - 1));
        page.pixels[index] = page.pixels[index] > level ? 255 : 0;
    }
    write_png(words[1], page);
}

}  // namespace

int main(int count, char** words) {
    return run_example(count, words, 2, "PAGE.png BLACK_AND_WHITE.png", threshold);
}
