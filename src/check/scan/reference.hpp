#pragma once

#include <clprim/scan.hpp>

#include <optional>
#include <vector>

#include "check/expectation.hpp"

namespace clprim {

/// A scan's arguments as host arrays.
struct ScanInput {
    HostArray in;
    Type out = Type::u32;
    ScanOperator op = ScanOperator::sum;
    std::size_t axis = 0;
    bool exclusive = false;
    bool reverse = false;
    /// One value of the running type.
    std::optional<HostArray> initial = {};
    std::optional<HostArray> carry = {};
    std::optional<HostArray> flags = {};
    std::optional<HostArray> keys = {};

    [[nodiscard]] Type running_type() const;
    /// The shape of `in` without the axis.
    [[nodiscard]] Shape row_shape() const;
    /// Whether a segment starts at `later`, which follows `earlier` in its row in memory.
    [[nodiscard]] bool separates(std::size_t earlier, std::size_t later) const;
};

struct ScanExpectation {
    Expectation out;
    Expectation total;
};

/// Exact, or within the error bound of docs/scan.md where the operator rounds.
ScanExpectation reference_scan(const ScanInput& input);

/// Walks every row one element at a time. `scanner` has `start_row(row)`, `restart()`,
/// `take(index)`, `write(index)` and `end_row(row)`.
template <typename Scanner>
void walk_scan(const ScanInput& input, Scanner& scanner) {
    const Shape& shape = input.in.shape;
    const std::size_t length = shape[input.axis];
    std::size_t step = 1;
    for (std::size_t axis = input.axis + 1; axis < shape.rank(); ++axis) step *= shape[axis];
    for (std::size_t row = 0; row < input.row_shape().elements(); ++row) {
        scanner.start_row(row);
        for (std::size_t done = 0; done < length; ++done) {
            const std::size_t place = input.reverse ? length - 1 - done : done;
            const std::size_t index = (row / step * length + place) * step + row % step;
            const bool restarts =
                done == 0       ? !input.reverse && input.flags && input.flags->integer(index) != 0
                : input.reverse ? input.separates(index, index + step)
                                : input.separates(index - step, index);
            if (restarts) scanner.restart();
            if (input.exclusive) scanner.write(index);
            scanner.take(index);
            if (!input.exclusive) scanner.write(index);
        }
        scanner.end_row(row);
    }
}

}  // namespace clprim
