#include <clprim/clprim.hpp>

#include <cstdio>
#include <vector>

int main() {
    const clprim::Context context = clprim::Context::open();
    const std::vector<float> logits{0, 8, 16, 0, 8, 16};
    std::vector<float> probabilities(logits.size());

    clprim::softmax(context, logits, probabilities, {.scale = 0.125});
    std::printf("one row of six: %.3f ... %.3f\n", probabilities[0], probabilities[5]);

    // Two queries and three keys: the first query does not see the last key.
    clprim::softmax(context, {logits, {2, 3}}, {probabilities, {2, 3}},
                    {.scale = 0.125, .causal = true});
    for (const float* row : {probabilities.data(), probabilities.data() + 3})
        std::printf("%.3f %.3f %.3f\n", row[0], row[1], row[2]);
}
