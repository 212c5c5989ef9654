// The summed-area table of a region of a cv::UMat, written into another, on OpenCV's own queue and
// with no copy. It prints the mean brightness of the region's quarters.

#include <clprim/clprim.hpp>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "example.hpp"
#include "picture.hpp"

namespace {

/// Of one channel. The access tells OpenCV whether its copy on the host goes stale.
clprim::View view_of(const cv::UMat& matrix, clprim::Type type, cv::AccessFlag access) {
    return {static_cast<cl_mem>(matrix.handle(access)),
            type,
            {static_cast<std::size_t>(matrix.rows), static_cast<std::size_t>(matrix.cols)},
            matrix.offset,
            matrix.step};
}

void print_quarters(const cv::Mat_<int>& table) {
    const int xs[] = {0, (table.cols - 1) / 2, table.cols - 1};
    const int ys[] = {0, (table.rows - 1) / 2, table.rows - 1};
    for (int row = 0; row < 2; ++row) {
        for (int column = 0; column < 2; ++column) {
            const cv::Rect part(cv::Point(xs[column], ys[row]),
                                cv::Point(xs[column + 1], ys[row + 1]));
            // Unsigned, so that the sum is right even where the table has wrapped.
            const auto at = [&](int y, int x) { return static_cast<std::uint32_t>(table(y, x)); };
            const std::uint32_t sum = at(part.br().y, part.br().x) - at(part.y, part.br().x) -
                                      at(part.br().y, part.x) + at(part.y, part.x);
            std::printf(column == 0 ? "%.4f " : "%.4f\n", static_cast<double>(sum) / part.area());
        }
    }
}

void measure_region(const std::vector<std::string>& words) {
    if (!cv::ocl::useOpenCL()) {
        throw std::runtime_error("OpenCV has no OpenCL device; try OPENCV_OPENCL_DEVICE=:CPU:");
    }
    const Picture picture = read_png(words[0], PNG_FORMAT_GRAY);
    cv::UMat image;
    cv::Mat(picture.pixels).reshape(1, static_cast<int>(picture.shape[0])).copyTo(image);
    const cv::UMat region = image(cv::Rect(std::stoi(words[1]), std::stoi(words[2]),
                                           std::stoi(words[3]), std::stoi(words[4])));
    const cv::UMat table(region.rows + 1, region.cols + 1, CV_32S);

    const clprim::Context context(
        static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()));
    clprim::summed_area_table(context, view_of(region, clprim::Type::u8, cv::ACCESS_READ),
                              view_of(table, clprim::Type::i32, cv::ACCESS_WRITE),
                              {.padded = true});

    // Whatever OpenCV does next follows the table on the same queue.
    print_quarters(table.getMat(cv::ACCESS_READ));
}

}  // namespace

int main(int count, char** words) {
    return run_example(count, words, 5, "IMAGE.png X Y WIDTH HEIGHT", measure_region);
}
