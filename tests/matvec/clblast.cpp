#include "matvec/trials.hpp"

#ifdef CLPRIM_HAS_CLBLAST
#include <clblast_c.h>
#endif

namespace clprim::test {

TEST_CASE("a batch equals dequantize followed by CLBlast's GEMM on the same queue") {
#ifdef CLPRIM_HAS_CLBLAST
    if (core_only()) return note_skipped("CLBlast is not one of the core cases");
    check_case({"matvec/clblast",
                [](Trial& trial) {
                    constexpr std::size_t rows = 45;
                    constexpr std::size_t columns = 256;
                    constexpr std::size_t vectors = 70;
                    const Context& context = trial.context();
                    const HostWeights host =
                        random_weights(trial.random(), Format::q4_k, rows, columns);
                    const Weights weights(context, host.tensor());
                    const View x =
                        trial.input(random_array(trial.random(), Type::f32, {vectors, columns}));
                    const View decoded = trial.output(Type::f32, {rows, columns});
                    const View theirs = trial.in_place(HostArray(Type::f32, {vectors, rows}));
                    const View ours = trial.output(Type::f32, {vectors, rows});

                    dequantize(context, weights, decoded);
                    cl_command_queue queue = context.queue();
                    REQUIRE(CLBlastSgemm(
                                CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes,
                                vectors, rows, columns, 1, x.buffer(), x.offset() / 4, columns,
                                decoded.buffer(), decoded.offset() / 4, columns, 0, theirs.buffer(),
                                theirs.offset() / 4, rows, &queue, nullptr) == CLBlastSuccess);
                    matvec(context, weights, x, ours);
                    trial.expect(ours, [&] {
                        return Expectation{trial.read(theirs), {}, error_bound(Precision::high)};
                    });
                }},
               setups().front());
    CLBlastClearCache();
#else
    note_skipped("CLBlast was not found");
#endif
}

}  // namespace clprim::test
