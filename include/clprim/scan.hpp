#pragma once

#include <clprim/export.h>
#include <clprim/call.hpp>
#include <clprim/context.hpp>
#include <clprim/scalar.hpp>
#include <clprim/view.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clprim {

/// `min` and `max` carry a NaN on. The bitwise ones take integers. Later releases may add values.
enum class ScanOperator { sum, product, min, max, bit_and, bit_or, bit_xor };

/// "sum", "product", "min", "max", "and", "or" or "xor".
CLPRIM_API std::string_view name_of(ScanOperator op);
CLPRIM_API std::optional<ScanOperator> scan_operator_named(std::string_view name);

/// A further array or scalar that `load`, `store` and `emit` see under `name`.
struct ScanArgument {
    std::string name;
    /// A view must be dense, and appears as a pointer to its first element.
    std::variant<View, Scalar> value;
    /// The code writes to the array.
    bool written = false;
    /// OpenCL C's name for the type of a record. Empty: `ScanCode::record`.
    std::string record = {};
};

/// The caller's own OpenCL C. Every part is optional.
struct ScanCode {
    /// An associative expression over `a` (earlier) and `b` (later), in place of `op`.
    std::string combine = {};
    /// Needed with `combine`: what an exclusive scan starts with.
    std::string identity = {};
    /// What is scanned, from the element `x` of `in` and its index `i` in row-major order.
    std::string load = {};
    /// What is written to `out`, from the scanned `value`, `x` and `i`.
    std::string store = {};
    /// Statements over `value`, `x` and `i` that run in place of that write. They see `out`, which
    /// may then have any shape, as a pointer.
    std::string emit = {};
    /// Types and functions that the other parts use.
    std::string declarations = {};
    /// OpenCL C's name for the type of records in `in` and `out`, such as "float2".
    std::string record = {};
    /// Needed only where neither `in` nor `out` holds records.
    std::size_t record_size = 0;
    /// The type that is scanned. Unset: `record` if there is one, or else that of `out`.
    std::optional<Type> running_type = {};
    std::vector<ScanArgument> arguments = {};
};

struct ScanOptions {
    ScanOperator op = ScanOperator::sum;
    /// Each result leaves its own element out.
    bool exclusive = false;
    /// From the last element to the first.
    bool reverse = false;
    /// A row is a line of elements along this axis. Negative counts from the end.
    int axis = -1;
    /// Comes before the first element of every row and segment. A number is converted to the
    /// running type: that of `out`, or f32 where that is f16 or bf16.
    std::optional<Scalar> initial = {};
    /// One value of the running type for each row, which goes on from it instead of from `initial`.
    std::optional<View> carry = {};
    /// Receives the running value after each row's last element: the `carry` of what follows.
    std::optional<View> total = {};
    /// Integers shaped like `in`. A segment starts at each that is not 0, also under `reverse`.
    std::optional<View> flags = {};
    /// Numbers shaped like `in`. A segment is a run of equal keys.
    std::optional<View> keys = {};
    std::optional<ScanCode> code = {};
};

/// Running totals along an axis. `out` has the shape of `in` and its type or a wider one, and may
/// be the same memory. Integers wrap. See docs/scan.md.
CLPRIM_API Usage scan(const Context& context, const View& in, const View& out,
                      const ScanOptions& options = {}, const Call& call = {});

}  // namespace clprim
