#include <clprim/clprim.hpp>
#include <cstdio>
#include <vector>

// y[i] = decay[i] * y[i - 1] + x[i]. Each step is a map y -> m.x * y + m.y, and maps compose.
int main() {
    const std::vector<float> x{8, 0, 0, 4, 0}, decay{0, 0.5F, 0.5F, 1, 0.25F};
    std::vector<float> y(x.size());
    const clprim::ScanCode code{.combine = "(float2)(a.x * b.x, a.y * b.x + b.y)",
                                .identity = "(float2)(1, 0)",
                                .load = "(float2)(decay[i], x)",
                                .store = "value.y",
                                .record = "float2",
                                .record_size = 2 * sizeof(float),
                                .arguments = {{"decay", decay}}};
    clprim::scan(clprim::Context::open(), x, y, {.code = code});
    for (const float value : y) std::printf("%g\n", value);
}
