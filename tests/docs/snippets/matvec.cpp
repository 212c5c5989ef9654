#include <clprim/clprim.hpp>
#include <clprim/gguf.hpp>

#include <cstdio>
#include <vector>

int main() {
    const clprim::Context context = clprim::Context::open();
    const clprim::Model model("model.gguf");
    const clprim::Weights weights(context, model.tensor("q4_k"));

    // Fetch row 2, as an embedding lookup does, and multiply the matrix by it.
    const std::vector<int> token{2};
    std::vector<float> x(weights.columns());
    std::vector<float> y(weights.rows());
    clprim::dequantize(context, weights, x, {.rows = token});
    clprim::matvec(context, weights, x, y, {.precision = clprim::Precision::exact});
    for (const float value : y) std::printf("%.2f\n", value);
}
