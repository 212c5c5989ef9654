#include <algorithm>

#include "api/dispatch.hpp"
#include "api/matvec/store.hpp"
#include "base/layout.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "plan/matvec/problem.hpp"

namespace clprim {
namespace matvec_detail {
namespace {

Spacing spacing_of(const View& view) {
    const Shape& strides = view.strides();
    const std::size_t last = strides.rank() - 1;
    // The stride of an axis of one position may be anything.
    return {view.offset() / 4, last == 0 || view.shape()[0] == 1 ? 0 : strides[0] / 4,
            view.shape()[last] == 1 ? 1 : strides[last] / 4};
}

/// Refuses anything but f32 vectors of `length`, and counts them.
std::size_t count_vectors(std::string_view name, const View& view, std::size_t length,
                          std::string_view counted) {
    const Shape& shape = view.shape();
    require(view.type() == Type::f32, name, " is ", view.type(), ", and must be f32");
    require(shape.rank() == 1 || shape.rank() == 2, name, " has ", shape.rank(),
            " axes, and must have 1 or 2");
    require(shape[shape.rank() - 1] == length, name, " has a length of ", shape[shape.rank() - 1],
            ", but the weights have ", length, " ", counted);
    return shape.rank() == 1 ? 1 : shape[0];
}

View some_vectors(const View& view, std::size_t first, std::size_t count) {
    return view.shape().rank() == 1 || count == view.shape()[0] ? view
                                                                : view.slice(0, first, count);
}

/// The bytes of each of a view's `count` vectors that must be brought to the device.
std::size_t host_bytes(const View& view, std::size_t count) {
    return view.on_host() ? view.shape().elements() / count * view.element_size() : 0;
}

/// How many of `count` vectors to take at a time.
std::size_t piece_vectors(const Dispatch& dispatch, const View& in, const View& out,
                          std::size_t count) {
    const std::size_t bytes = std::max(host_bytes(in, count), host_bytes(out, count));
    return bytes == 0 ? count : std::max<std::size_t>(dispatch.piece_bytes() / bytes, 1);
}

void check_indices(const View& indices, std::size_t rows, bool readable) {
    require(is_integer(indices.type()) && indices.element_size() >= 4, "rows is ", indices.type(),
            ", and must be i32, u32, i64 or u64");
    require(indices.shape().rank() == 1, "rows has ", indices.shape().rank(),
            " axes, and must have 1");
    require(rows > 0 || indices.shape()[0] == 0, "the weights have no rows to fetch");
    if (!indices.on_host() || !readable) return;
    for (std::size_t place = 0; place < indices.shape()[0]; ++place) {
        const std::uint64_t row =
            load_integer(indices.type(), static_cast<const std::byte*>(indices.data()) +
                                             place * indices.strides()[0]);
        if (row < rows) continue;
        fail(Status::invalid_argument, "row ",
             is_signed(indices.type()) ? concat(static_cast<std::int64_t>(row)) : concat(row),
             " is out of range for weights of ", rows, " rows");
    }
}

/// Returns the number of vectors.
std::size_t check_product(const Dispatch& dispatch, const WeightLayout& weights, const View& x,
                          const View& y, const MatvecOptions& options) {
    require(options.precision >= Precision::exact && options.precision <= Precision::fast,
            "precision is ", static_cast<int>(options.precision),
            ", and must be exact, high or fast");
    const std::size_t vectors = count_vectors("x", x, weights.columns, "columns");
    const std::size_t results = count_vectors("y", y, weights.rows, "rows");
    require(vectors == results, "x has ", vectors, " vectors, but y has ", results);
    const Operand result = dispatch.check_output("y", y);
    require_apart(dispatch.check_input("x", x), result);
    if (options.bias) {
        const std::size_t biases = count_vectors("bias", *options.bias, weights.rows, "rows");
        require(biases == 1, "bias has ", biases, " vectors, and must have 1");
        require_apart(dispatch.check_input("bias", *options.bias), result);
    }
    return vectors;
}

}  // namespace
}  // namespace matvec_detail

Usage matvec(const Context& context, const Weights& weights, const View& x, const View& y,
             const MatvecOptions& options, const Call& call) {
    using namespace matvec_detail;
    Dispatch dispatch(context, call);
    const WeightStore& store = WeightStore::of(weights);
    store.require_usable(context);
    const std::size_t vectors = check_product(dispatch, store.layout(), x, y, options);
    if (y.shape().elements() == 0) return dispatch.finish();

    const std::size_t piece = piece_vectors(dispatch, x, y, vectors);
    for (std::size_t first = 0; first < vectors; first += piece) {
        const std::size_t count = std::min(piece, vectors - first);
        const View from = dispatch.input(some_vectors(x, first, count));
        const View results = some_vectors(y, first, count);
        const View to = options.accumulate ? dispatch.update(results) : dispatch.output(results);
        ProductProblem problem{store.layout(),   count,        spacing_of(from),
                               spacing_of(to),   std::nullopt, options.accumulate,
                               options.precision};
        cl_mem bias = nullptr;
        if (options.bias) {
            const View added = dispatch.input(*options.bias);
            problem.bias = spacing_of(added);
            bias = added.buffer();
        }
        dispatch.run(problem, store.operands({from.buffer(), to.buffer(), bias}));
        dispatch.collect();
    }
    return dispatch.finish();
}

Usage dequantize(const Context& context, const Weights& weights, const View& out,
                 const DequantizeOptions& options, const Call& call) {
    using namespace matvec_detail;
    Dispatch dispatch(context, call);
    const WeightStore& store = WeightStore::of(weights);
    store.require_usable(context);
    const WeightLayout& layout = store.layout();
    const std::size_t rows = count_vectors("out", out, layout.columns, "columns");
    const Operand result = dispatch.check_output("out", out);
    if (options.rows) {
        require_apart(dispatch.check_input("rows", *options.rows), result);
        check_indices(*options.rows, layout.rows, !call.prepare_only);
    }
    const std::size_t wanted = options.rows ? options.rows->shape()[0] : layout.rows;
    require(rows == wanted, "out has ", rows, " rows, and must have ", wanted);
    if (out.shape().elements() == 0) return dispatch.finish();

    const std::size_t piece = piece_vectors(dispatch, options.rows.value_or(out), out, rows);
    for (std::size_t first = 0; first < rows; first += piece) {
        DecodeProblem problem{.weights = layout, .count = std::min(piece, rows - first)};
        cl_mem indices = nullptr;
        if (options.rows) {
            const View picked = dispatch.input(options.rows->slice(0, first, problem.count));
            problem.index_words = picked.element_size() / 4;
            problem.indices = spacing_of(picked);
            indices = picked.buffer();
        } else {
            problem.first_row = first;
        }
        const View to = dispatch.output(some_vectors(out, first, problem.count));
        problem.out = spacing_of(to);
        dispatch.run(problem, store.operands({indices, to.buffer()}));
        dispatch.collect();
    }
    return dispatch.finish();
}

}  // namespace clprim
