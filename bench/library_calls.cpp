#include "bench/library_calls.hpp"

#include <clprim/matvec.hpp>
#include <clprim/scan.hpp>
#include <clprim/softmax.hpp>
#include <clprim/table.hpp>
#include <clprim/transpose.hpp>

namespace clprim::bench {
namespace {

Shape input_shape(const Task& task) {
    if (task.work == Work::scan) return {task.columns};
    return {task.work == Work::matvec ? task.vectors : task.rows, task.columns};
}

Shape output_shape(const Task& task) {
    if (task.work == Work::matvec) return {task.vectors, task.rows};
    return task.work == Work::transpose ? Shape{task.columns, task.rows} : input_shape(task);
}

std::vector<Weights> upload_weights(const Job& job, const Context& context) {
    const Task& task = job.task;
    std::vector<Weights> copies;
    while (task.work == Work::matvec && copies.size() < job.copies.size())
        copies.emplace_back(context,
                            Tensor{"weights", task.format, {task.rows, task.columns}, job.weights});
    return copies;
}

}  // namespace

LibraryCall library_call(const Job& job, const Context& context, bool on_host) {
    const Task& task = job.task;
    const auto view_of = [&task, on_host](const Array& array, Type type, const Shape& shape) {
        return on_host ? View::host(array.host, type, shape)
                       : View(array.device, type, shape, task.offset * size_of(type));
    };
    return [=, &job, &task, weights = upload_weights(job, context)](const DataCopy& arrays) {
        const View in = view_of(arrays.in, task.input, input_shape(task));
        const View out = view_of(arrays.out, task.output, output_shape(task));
        switch (task.work) {
            case Work::scan: {
                ScanOptions options{.reverse = task.backward};
                if (task.segmented) options.flags = view_of(arrays.flags, Type::u8, in.shape());
                return scan(context, in, out, options);
            }
            case Work::table:
                return summed_area_table(
                    context, in, out,
                    {.method = task.classic ? TableMethod::classic : TableMethod::bands});
            case Work::transpose:
                return transpose(context, in, out);
            case Work::softmax:
                return softmax(context, in, out);
            default:
                return matvec(context, weights[&arrays - job.copies.data()], in, out,
                              {.precision = task.precision});
        }
    };
}

}  // namespace clprim::bench
