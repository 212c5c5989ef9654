#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/arrays.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/primitives.hpp"

namespace clprim::cli {
namespace {

/// Booleans, bytes, and integers that are all 0 or 1 keep or hide. Anything else is added. A note
/// says which, where the other is as likely to be meant.
io::Array library_mask(const io::Array& mask, Type logits) {
    if (mask.type == Type::u8) return mask;
    const io::ValueRange range = io::value_range(mask);
    const bool is_within_one = range.least >= 0 && range.greatest <= 1;
    if (is_within_one && is_integer(mask.type)) {
        if (range.greatest == 0 && mask.size() > 0)
            note("note: the mask is all 0 and hides everything; to add zeros, write them as 0.0");
        return truth_of(mask);
    }
    if (is_within_one && range.greatest == 1 && io::converts_exactly(mask, Type::u8))
        note(
            "note: the mask is floats, so it is added; to keep and hide, give 1 and 0 as integers");
    if (mask.type == logits) return mask;
    return io::convert(mask, logits == Type::f64 ? Type::f64 : Type::f32);
}

Exit run_softmax(const Arguments& arguments) {
    SoftmaxOptions options = softmax_options(arguments);
    const std::optional<Type> wanted = chosen_type(arguments);
    require(!wanted || is_float(*wanted), "--dtype must be f16, bf16, f32 or f64 for softmax");
    Input logits = read_input(arguments, "IN", wanted);
    // A causal mask needs an axis of queries.
    if (!options.causal) logits.flatten();
    if (logits.array.shape.empty()) logits.array.shape = {1};
    if (wanted) {
        logits.array = io::convert(logits.array, *wanted);
    } else {
        logits.make_real();
    }
    std::optional<Input> mask;
    if (arguments.has("--mask")) mask = read_input(arguments, "--mask");
    if (mask && logits.array.shape.size() == 1) mask->flatten();

    Result result(arguments);
    const Context context = open_context(arguments);
    logits.fit_to(context);
    if (mask) {
        mask->array = library_mask(mask->array, logits.array.type);
        options.mask = input_view(mask->array);
    }
    const View in = input_view(logits.array);
    const View out = result.allocate(in.type(), in.shape());
    return compute("softmax", [&] { softmax(context, in, out, options); }, {&result});
}

}  // namespace

Command softmax_command() {
    return Command{"softmax",
                   "Turn logits into probabilities along an axis",
                   "echo 1 2 3 | clprim softmax -\n"
                   "clprim softmax scores.npy --scale 0.125 --causal -o attention.npy",
                   {input_parameter()},
                   run_softmax}
        .add(softmax_parameters())
        .add({{"--mask", "FILE", "Booleans (true keeps) or floats to add, broadcast as NumPy does"},
              type_parameter("Convert the logits to f16, bf16, f32 or f64")})
        .add(array_parameters());
}

}  // namespace clprim::cli
