#include <clprim/clprim.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

int main() {
    const clprim::Context context = clprim::Context::open();
    const clprim::Shape shape{2, 3};
    const std::vector<std::uint8_t> image{1, 2, 3, 4, 5, 6};

    std::vector<std::uint32_t> table(6);
    clprim::summed_area_table(context, {image, shape}, {table, shape});

    const std::vector<std::int32_t> right_side{1, 0, 2, 2};  // x, y, width, height
    std::vector<std::uint32_t> sum(1);
    clprim::rectangle_sums(context, {table, shape}, {right_side, {1, 4}}, sum);

    std::vector<float> means(6);
    clprim::box(context, {image, shape}, {means, shape},
                {.width = 3, .height = 3, .statistic = clprim::BoxStatistic::mean});

    std::printf("total %u, right side %u, first mean %g\n", table[5], sum[0], means[0]);
}
