#include <clprim/clprim.hpp>
#include <cstdio>
#include <vector>

// The number of kept elements before each one is its place in the output.
int main() {
    const std::vector<float> values{0.5F, 7, -2, 3.5F, 1, 9};
    std::vector<float> kept(values.size());
    std::vector<unsigned> count(1);
    const clprim::ScanCode code{.load = "x > least",
                                .emit = "if (x > least) out[value] = x",
                                .running_type = clprim::Type::u32,
                                .arguments = {{"least", 2.0F}}};
    clprim::scan(clprim::Context::open(), values, kept,
                 {.exclusive = true, .total = count, .code = code});
    for (unsigned index = 0; index < count[0]; ++index) std::printf("%g\n", kept[index]);
}
