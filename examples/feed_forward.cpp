// The feed-forward block of one layer of a Llama-style GGUF model:
//     x += down (silu(gate n) * up n), where n is x after RMS normalisation.
// x goes to the device once and comes back once. Two kernels of our own run between clprim's, on
// the same queue. It reads x from standard input, and prints the result.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_TARGET_OPENCL_VERSION 110
#include <CL/opencl.hpp>
#include <clprim/clprim.hpp>

#include "example.hpp"

namespace {

constexpr const char* own_kernels = R"(
kernel void normalise(global const float* x, global const float* squares,
                      global const float* gain, float epsilon, global float* normal) {
    const size_t i = get_global_id(0), width = get_global_size(0);
    normal[i] = x[i] * gain[i] * rsqrt(squares[width - 1] / width + epsilon);
}

kernel void activate(global float* gate, global const float* up) {
    const size_t i = get_global_id(0);
    gate[i] = gate[i] / (1 + exp(-gate[i])) * up[i];
})";

/// Floats on the device, for OpenCL and for clprim.
struct Vector {
    Vector(const cl::Context& owner, std::size_t length)
        : buffer(owner, CL_MEM_READ_WRITE, length * sizeof(float)),
          view(buffer(), clprim::Type::f32, {length}) {}

    cl::Buffer buffer;
    clprim::View view;
};

std::vector<float> read_numbers(std::size_t count) {
    std::vector<float> numbers(count);
    for (float& number : numbers) {
        if (std::scanf("%f", &number) != 1) {
            throw std::runtime_error("x needs " + std::to_string(count) + " numbers");
        }
    }
    return numbers;
}

void feed_forward(const std::vector<std::string>& words) {
    const clprim::Model model(words[0]);
    const std::string family(model.metadata("general.architecture").as_string());
    const auto epsilon =
        static_cast<float>(model.metadata(family + ".attention.layer_norm_rms_epsilon").as_real());

    const clprim::Context context = clprim::Context::open();
    const auto upload = [&](const std::string& part) {
        return clprim::Weights(context, model.tensor("blk." + words[1] + "." + part + ".weight"));
    };
    const clprim::Weights gate = upload("ffn_gate"), up = upload("ffn_up");
    const clprim::Weights down = upload("ffn_down");
    const std::size_t width = gate.columns(), hidden = gate.rows();

    const cl::Context owner(context.opencl_context(), true);
    cl::CommandQueue queue(context.queue(), true);
    const cl::Program program(owner, own_kernels, true);
    cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, float, cl::Buffer> normalise(program,
                                                                                       "normalise");
    cl::KernelFunctor<cl::Buffer, cl::Buffer> activate(program, "activate");
    const Vector x(owner, width), gain(owner, width), squares(owner, width), normal(owner, width);
    const Vector gated(owner, hidden), raised(owner, hidden);
    clprim::dequantize(context, upload("ffn_norm"), gain.view);

    std::vector<float> numbers = read_numbers(width);
    queue.enqueueWriteBuffer(x.buffer, CL_TRUE, 0, width * sizeof(float), numbers.data());

    // None of these waits for the device.
    clprim::scan(context, x.view, squares.view, {.code = clprim::ScanCode{.load = "x * x"}});
    normalise({queue, width}, x.buffer, squares.buffer, gain.buffer, epsilon, normal.buffer);
    clprim::matvec(context, gate, normal.view, gated.view);
    clprim::matvec(context, up, normal.view, raised.view);
    activate({queue, hidden}, gated.buffer, raised.buffer);
    clprim::matvec(context, down, gated.view, x.view, {.accumulate = true});

    queue.enqueueReadBuffer(x.buffer, CL_TRUE, 0, width * sizeof(float), numbers.data());
    for (const float number : numbers) std::printf("%.9g\n", number);
}

}  // namespace

int main(int count, char** words) {
    return run_example(count, words, 2, "MODEL.gguf LAYER < X.txt", feed_forward);
}
