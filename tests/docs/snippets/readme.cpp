#include <clprim/clprim.hpp>
#include <cstdio>
#include <vector>

int main() {
    const clprim::Context context = clprim::Context::open();  // the best device
    std::vector<int> values{3, 1, 4, 1, 5};
    clprim::scan(context, values, values, {.reverse = true});  // or views of your own cl_mem
    for (const int value : values) std::printf("%d\n", value);
}
