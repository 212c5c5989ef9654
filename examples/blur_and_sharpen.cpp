// A blurred and a sharpened copy of a photograph. The time does not grow with the radius.

#include <clprim/clprim.hpp>

#include <algorithm>
#include <cmath>

#include "example.hpp"
#include "picture.hpp"

namespace {

std::uint8_t to_pixel(float value) { return std::lround(std::clamp(value, 0.0F, 255.0F)); }

void blur_and_sharpen(const std::vector<std::string>& words) {
    const Picture photo = read_png(words[0], PNG_FORMAT_RGB);
    const std::size_t side = 2 * std::stoul(words[1]) + 1;
    const clprim::BoxOptions mean{
        .width = side, .height = side, .statistic = clprim::BoxStatistic::mean};

    // Three boxes in a row come close to a Gaussian.
    const clprim::Context context = clprim::Context::open();
    std::vector<float> smooth(photo.pixels.size());
    std::vector<float> between(photo.pixels.size());
    clprim::box(context, {photo.pixels, photo.shape}, {smooth, photo.shape}, mean);
    clprim::box(context, {smooth, photo.shape}, {between, photo.shape}, mean);
    clprim::box(context, {between, photo.shape}, {smooth, photo.shape}, mean);

    // An unsharp mask: add again what the blur takes away.
    Picture blurred = photo;
    Picture sharp = photo;
    for (std::size_t index = 0; index < smooth.size(); ++index) {
        blurred.pixels[index] = to_pixel(smooth[index]);
        sharp.pixels[index] = to_pixel(2.0F * photo.pixels[index] - smooth[index]);
    }
    write_png(words[2], blurred);
    write_png(words[3], sharp);
}

}  // namespace

int main(int count, char** words) {
    return run_example(count, words, 4, "PHOTO.png RADIUS BLURRED.png SHARP.png", blur_and_sharpen);
}
