#include <cmath>
#include <limits>

#include "api/operands.hpp"
#include "check/softmax/cases.hpp"
#include "check/softmax/reference.hpp"

namespace clprim {
namespace softmax_check {
namespace {

/// What stands in place of the random `value` at one position of a row.
double extreme_value(std::size_t row, std::size_t position, std::size_t length, double value) {
    constexpr double huge = std::numeric_limits<double>::infinity();
    const bool last = position + 1 == length;
    switch (row % 8) {
        case 0:
            return last ? 200 : value;
        case 1:
            return position < length * 3 / 4 ? -huge : value - 1000;
        case 2:
            return position == length / 2 ? std::nan("") : value;
        case 3:
            return last || position == length / 3 ? huge : value;
        case 4:
            return -huge;
        case 5:
            return value + 1000;
        case 6:
            return last ? std::nan("") : -huge;
        default:
            return value * 20;
    }
}

HostArray logits_for(const SoftmaxTrial& asked, Random& random) {
    HostArray logits = random_array(random, asked.type, asked.shape, 3);
    if (!asked.extremes) return logits;
    const std::size_t axis = resolve_axis(asked.axis, asked.shape);
    const std::size_t length = asked.shape[axis];
    const std::size_t step = dense_strides(asked.shape, 1)[axis];
    for (std::size_t index = 0; index < logits.size(); ++index) {
        const std::size_t row = index / step / length * step + index % step;
        logits.set_real(index,
                        extreme_value(row, index / step % length, length, logits.real(index)));
    }
    return logits;
}

/// It hides a quarter of the elements.
HostArray mask_for(const SoftmaxTrial::Mask& asked, Random& random) {
    HostArray mask = random_array(random, asked.type, asked.shape);
    const double hiding = asked.type == Type::u8 ? 0 : -std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < mask.size(); ++index) {
        if (random.below(4) == 0) mask.set_real(index, hiding);
    }
    return mask;
}

/// Values like those of a forward pass, from exact arithmetic so that every machine makes the same.
HostArray result_for(const SoftmaxTrial& asked, Random& random) {
    HostArray result(asked.type, asked.shape);
    const std::size_t length = asked.shape[resolve_axis(asked.axis, asked.shape)];
    const double hidden = asked.log ? -std::numeric_limits<double>::infinity() : 0;
    for (std::size_t index = 0; index < result.size(); ++index) {
        const double value = random.uniform() * (asked.log ? -12 : 2 / static_cast<double>(length));
        result.set_real(index, asked.extremes && random.below(4) == 0 ? hidden : value);
    }
    return result;
}

void run_backward(const SoftmaxTrial& asked, Trial& trial) {
    const HostArray result = result_for(asked, trial.random());
    HostArray gradient = random_array(trial.random(), asked.type, asked.shape);
    for (std::size_t index = 0; index < result.size(); ++index) {
        if (result.real(index) == 0 ? !asked.log : std::isinf(result.real(index)))
            gradient.set_real(index, std::nan(""));
    }
    const View forward = trial.input(result, asked.input);
    const View slope = asked.in_place ? trial.in_place(gradient, asked.second)
                                      : trial.input(gradient, asked.second);
    const View out = asked.in_place ? slope : trial.output(asked.type, asked.shape, asked.output);
    const SoftmaxBackwardOptions options{asked.axis, asked.log, asked.scale};
    softmax_backward(trial.context(), forward, slope, out, options, trial.call());
    trial.expect(out, [&] { return softmax_backward_reference(result, gradient, options); });
}

}  // namespace
}  // namespace softmax_check

void SoftmaxTrial::operator()(Trial& trial) const {
    if (backward) return softmax_check::run_backward(*this, trial);
    const HostArray logits = softmax_check::logits_for(*this, trial.random());
    const View in = in_place ? trial.in_place(logits, input) : trial.input(logits, input);
    const View out = in_place ? in : trial.output(type, shape, output);
    SoftmaxOptions options{.axis = axis, .log = log, .scale = scale, .causal = causal};
    HostArray masking;
    if (mask) {
        masking = softmax_check::mask_for(*mask, trial.random());
        options.mask = trial.input(masking, second);
    }
    softmax(trial.context(), in, out, options, trial.call());
    trial.expect(out,
                 [&] { return softmax_reference(logits, options, mask ? &masking : nullptr); });
}

}  // namespace clprim
