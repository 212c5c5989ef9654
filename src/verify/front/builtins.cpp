// The built-ins that concern the launch and memory.

#include "verify/front/builtins.hpp"

#include "base/text.hpp"

#include <charconv>

namespace clprim::verify {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

std::size_t consume_number(std::string_view& text, std::size_t otherwise) {
    const char* end = std::from_chars(text.data(), text.data() + text.size(), otherwise).ptr;
    text.remove_prefix(end - text.data());
    return otherwise;
}

std::optional<Scalar> launch_query(Builder& builder, std::string_view name, std::size_t axis) {
    const Program& program = builder.program();
    const auto along = [&](const std::array<Register, 3>& registers, Bits beyond) {
        return axis < 3 ? Scalar{&builder, registers.at(axis)}
                        : builder.constant(program.address_bits, beyond);
    };
    const Scalar size = along(program.local_size, 1);
    if (name == "get_local_id") return along(program.local_id, 0);
    if (name == "get_group_id") return along(program.group_id, 0);
    if (name == "get_local_size" || name == "get_enqueued_local_size") return size;
    if (name == "get_num_groups") return along(program.group_count, 1);
    if (name == "get_global_size") return along(program.group_count, 1) * size;
    if (name == "get_global_offset") return matching(size, 0);
    if (name != "get_global_id") return std::nullopt;
    return along(program.group_id, 0) * size + along(program.local_id, 0);
}

std::optional<Scalar> work_item_function(Builder& builder, const Call& call) {
    if (call.name == "get_work_dim") return Scalar{&builder, builder.program().dimensions};
    if (call.name == "get_local_linear_id" || call.name == "get_global_linear_id") {
        const std::string scope = call.name.substr(0, call.name.find("linear"));
        Scalar linear = builder.constant(call.width, 0);
        for (std::size_t axis = 3; axis-- > 0;) {
            linear = linear * *launch_query(builder, scope + "size", axis) +
                     *launch_query(builder, scope + "id", axis);
        }
        return linear;
    }
    std::optional<Scalar> value = launch_query(builder, call.name, 3);
    for (std::size_t axis = 0; value && axis < 3; ++axis) {
        value = choose(equal(call.at(0), axis), *launch_query(builder, call.name, axis), *value);
    }
    return value;
}

bool synchronise(Builder& builder, const Call& call) {
    const bool is_barrier =
        call.name == "barrier" || (call.name == "work_group_barrier" && call.arguments.size() == 1);
    if (!is_barrier && !call.name.ends_with("mem_fence")) return false;
    const auto flags = call.at(0).known();
    if (!flags) throw Undecided{concat(call.name, " has flags that are not constant")};
    Instruction& instruction = builder.add(is_barrier ? Action::barrier : Action::fence);
    instruction.fences = {(*flags & 1) != 0, (*flags & 2) != 0};
    instruction.orders_loads = call.name != "write_mem_fence";
    instruction.orders_stores = call.name != "read_mem_fence";
    return true;
}

std::optional<Scalar> atomic_function(Builder& builder, const Call& call) {
    std::string_view name = call.name;
    if (!call.pointer || (!consume(name, "atomic_") && !consume(name, "atom_"))) return {};
    const std::map<std::string_view, Op> combiners = {
        {"add", Op::add},
        {"sub", Op::add},
        {"inc", Op::add},
        {"dec", Op::add},
        {"and", Op::bit_and},
        {"or", Op::bit_or},
        {"xor", Op::bit_xor},
        {"min", call.is_signed() ? Op::signed_minimum : Op::minimum},
        {"max", call.is_signed() ? Op::signed_maximum : Op::maximum}};
    const auto combiner = combiners.find(name);
    if (combiner == combiners.end() && name != "xchg" && name != "cmpxchg") return {};
    Scalar operand = call.arguments.size() == 1 ? builder.constant(call.width, 1)
                                                : call.arguments.back().front();
    if (name == "sub" || name == "dec") operand = -operand;
    const Scalar result = builder.fresh(call.width);
    Instruction& instruction = builder.access(Action::atomic, *call.pointer, call.width / 8);
    instruction.result = result.id;
    instruction.operands[0] = operand.id;
    if (combiner != combiners.end()) {
        instruction.operation = operation_of(combiner->second, call.width, call.width);
    } else if (name == "xchg") {
        instruction.atomic = Atomic::exchange;
    } else {
        instruction.atomic = Atomic::compare_exchange;
        instruction.operands[1] = call.at(1).id;
    }
    return result;
}

/// vloadn, vstoren and their `half` forms.
std::optional<Scalars> vector_access(Builder& builder, const Call& call) {
    std::string_view name = call.name;
    const bool loads = consume(name, "vload");
    if (!call.pointer || (!loads && !consume(name, "vstore"))) return std::nullopt;
    const bool aligned = consume(name, "a");
    const bool halves = consume(name, "_half");
    const std::size_t count = consume_number(name, 1);
    const unsigned width = halves ? 16 : (loads ? call.width : call.at(0).width());
    const std::size_t stride = aligned && count == 3 ? 4 : count;
    Pointer pointer = *call.pointer;
    pointer.offset = pointer.offset + call.at(loads ? 0 : 1) * (stride * width / 8);
    Scalars values = loads ? builder.load(pointer, width, count) : call.arguments[0];
    for (Scalar& value : values) {
        if (!halves) break;
        value = loads ? builder.real(Real::resize, call.width, value)
                      : builder.approximate(Real::resize, 16, value);
    }
    if (loads) return values;
    builder.store(pointer, values);
    return Scalars{};
}

}  // namespace

void note_idle_shuffle(Builder& builder, const Call& call) {
    const bool relative = call.name.ends_with("shuffle_up") || call.name.ends_with("shuffle_xor") ||
                          call.name.ends_with("shuffle_down");
    if (!relative || call.arguments.size() < 2 || call.arguments.back().at(0).known() != 0) return;
    Program& program = builder.program();
    if (program.stub) return;
    program.stub = {Verdict::stub,
                    concat(call.name, " by 0 gives every work-item its own value back"),
                    program.locations[builder.location()]};
}

std::optional<Call> demangle(std::string_view symbol) {
    if (!consume(symbol, "_Z")) return std::nullopt;
    const std::size_t length = consume_number(symbol, 0);
    if (length >= symbol.size()) return std::nullopt;
    Call call{.name = std::string(symbol.substr(0, length))};
    symbol.remove_prefix(length);
    consume(symbol, "P");
    if (consume(symbol, "U3AS")) consume_number(symbol, 0);
    consume(symbol, "V");
    consume(symbol, "K");
    if (consume(symbol, "Dv")) {
        consume_number(symbol, 0);
        consume(symbol, "_");
    }
    if (symbol.find_first_of("acsil") == 0) call.number = Number::signed_integer;
    if (symbol.find_first_of("htjm") == 0) call.number = Number::unsigned_integer;
    if (symbol.find_first_of("fd") == 0 || symbol.starts_with("Dh")) call.number = Number::real;
    return call;
}

Scalars lower_builtin(Builder& builder, const Call& call) {
    if (call.name == "prefetch" || synchronise(builder, call)) return {};
    if (const auto value = work_item_function(builder, call)) return {*value};
    if (const auto value = atomic_function(builder, call)) return {*value};
    if (auto values = vector_access(builder, call)) return *values;
    if (auto values = lower_real_builtin(builder, call)) return *values;
    if (auto values = lower_integer_builtin(builder, call)) return *values;
    note_idle_shuffle(builder, call);
    throw Undecided{concat(call.name, " is not modelled")};
}

}  // namespace clprim::verify
