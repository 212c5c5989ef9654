#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clprim/clprim.hpp>
#include <cstdio>
#include <vector>

int main() {
    // Your own context, queue and buffer.
    const cl::Context opencl{cl::Device(clprim::devices().at(0).handle)};
    const cl::CommandQueue queue(opencl);
    std::vector<int> values{9, 1, 1, 1, 9, 2, 2, 2};
    const cl::Buffer buffer(opencl, values.begin(), values.end(), false);

    // Two rows of three, which start one element in and lie four apart.
    const clprim::Context context(queue.get());
    const clprim::View rows(buffer.get(), clprim::Type::i32, {2, 3}, sizeof(int), 4 * sizeof(int));
    clprim::scan(context, rows, rows, {}, {.prepare_only = true});

    cl::Event done;
    clprim::scan(context, rows, rows, {}, {.event = &done()});
    done.wait();
    cl::copy(queue, buffer, values.begin(), values.end());
    std::printf("%d and %d\n", values[3], values[7]);
}
