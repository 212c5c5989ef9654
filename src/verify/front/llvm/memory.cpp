// Lowering: accesses and calls.

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <numeric>

#include "base/text.hpp"
#include "verify/front/llvm/lowering.hpp"

namespace clprim::verify {
namespace {

// A pointer in memory has its object in the high bits, above a signed offset.
unsigned packed_offset_width(unsigned address_bits) { return address_bits == 64 ? 48 : 24; }

void check_private(const Program& program, const Pointer& pointer) {
    for (const Index object : pointer.objects) {
        if (program.objects[object].space != Space::item || program.objects[object].is_input) {
            throw Undecided{"a pointer kept outside private memory is not modelled"};
        }
    }
}

}  // namespace

Scalars Lowering::lower_address(const llvm::GEPOperator& address) {
    Scalars result = value(address.getPointerOperand());
    Scalar& offset = result[1];
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
        const Scalar index = value(step.getOperand())[0];
        llvm::StructType* structure = step.getStructTypeOrNull();
        const Scalar bytes =
            structure != nullptr
                ? matching(offset,
                           layout_.getStructLayout(structure)->getElementOffset(*index.known()))
                : resize(index, offset.width(), true) *
                      Bits{layout_.getTypeAllocSize(step.getIndexedType())};
        if (bytes.known() != 0) offset = offset.known() == 0 ? bytes : offset + bytes;
    }
    return result;
}

Scalar Lowering::address_of(const llvm::Value* source) {
    const auto [objects, complete] = objects_of(*source);
    const Scalar offset = value(source)[1];
    if (!complete || objects.size() != 1) return builder_.arbitrary(offset.width());
    if (!addresses_.contains(objects[0])) {
        // Each group and work-item may have its local and private memory somewhere else.
        const Space space = program_.objects[objects[0]].space;
        const Scalar start = builder_.fresh(offset.width());
        if (space == Space::global || space == Space::constant) {
            program_.arguments.push_back({"", start.id, Number::other, Range::any(offset.width())});
        } else {
            std::vector<Instruction>& first = program_.blocks.front().instructions;
            first.insert(first.begin(), {.action = Action::arbitrary, .result = start.id});
        }
        addresses_[objects[0]] = start;
    }
    const bool is_buffer = program_.objects[objects[0]].space == Space::global;
    return addresses_.at(objects[0]) * (is_buffer ? buffer_alignment : 1) + offset;
}

Pointer Lowering::pointer(const llvm::Value* source) {
    const Scalars parts = value(source);
    auto [objects, complete] = objects_of(*source);
    if (!complete) {
        Scalar known = builder_.constant(1, 0);
        llvm::append_range(objects, escaped_);
        for (const Index object : objects) {
            known = known | equal(parts[0], Scalar{&builder_, program_.objects[object].id});
        }
        builder_.unmodelled(~known, "cannot tell which array this pointer is in");
    }
    return {parts[0], parts[1], std::move(objects)};
}

Scalars Lowering::lower_load(const llvm::LoadInst& load) {
    const Pointer from = pointer(load.getPointerOperand());
    const std::vector<Field> fields = fields_of(load.getType());
    if (llvm::any_of(fields, [](const Field& field) { return field.is_pointer; })) {
        check_private(program_, from);
    }
    Instruction& access =
        builder_.access(Action::load, from, layout_.getTypeStoreSize(load.getType()));
    access.is_volatile = load.isVolatile();
    Scalars loaded;
    for (const Field& field : fields) {
        loaded.push_back(builder_.fresh((field.width + 7) / 8 * 8));
        access.parts.push_back({loaded.back().id, static_cast<std::uint32_t>(field.at)});
    }
    Scalars result;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        Scalar bits = loaded[index];
        if (fields[index].is_pointer) {
            const unsigned low = packed_offset_width(bits.width());
            result.push_back(resize(bits >> low, object_width));
            bits = resize(resize(bits, low), bits.width(), true);
        }
        result.push_back(resize(bits, fields[index].width));
    }
    return result;
}

void Lowering::lower_store(const llvm::StoreInst& store) {
    const Pointer to = pointer(store.getPointerOperand());
    llvm::Type* type = store.getValueOperand()->getType();
    const Scalars scalars = value(store.getValueOperand());
    auto next = scalars.begin();
    std::vector<Part> parts;
    for (const Field& field : fields_of(type)) {
        Scalar bits = *next++;
        if (field.is_pointer) {
            check_private(program_, to);
            const unsigned low = packed_offset_width(field.width);
            const Scalar object = resize(bits, field.width);
            const Scalar offset = *next++;
            const Scalar fits = at_most(offset + sign_bit(low), all_ones(low)) &
                                at_most(object, all_ones(field.width - low));
            if (!llvm::isa<llvm::FreezeInst>(store.getValueOperand())) {
                builder_.unmodelled(~fits,
                                    "a pointer kept in memory may be too far into its buffer");
            }
            bits = (object << low) | (offset & all_ones(low));
        }
        parts.push_back(
            {resize(bits, (field.width + 7) / 8 * 8).id, static_cast<std::uint32_t>(field.at)});
    }
    Instruction& access = builder_.access(Action::store, to, layout_.getTypeStoreSize(type));
    access.is_volatile = store.isVolatile();
    access.parts = std::move(parts);
}

void Lowering::lower_block_operation(const llvm::MemIntrinsic& operation) {
    constexpr Bits longest = 1 << 16;
    const auto length = value(operation.getLength())[0].known();
    if (!length || *length > longest) {
        throw Undecided{"a copy of varying length, or of over 64 KiB, is not modelled"};
    }
    if (*length == 0) return;
    const unsigned size = std::gcd<Bits>(*length, 4);
    Scalars values;
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&operation)) {
        values = builder_.load(pointer(copy->getRawSource()), size * 8, *length / size);
    } else {
        const Scalar byte = value(llvm::cast<llvm::MemSetInst>(operation).getValue())[0];
        values.assign(*length / size, resize(byte, size * 8) * 0x01010101);
    }
    builder_.store(pointer(operation.getRawDest()), values);
}

Scalars Lowering::lower_intrinsic(const llvm::CallInst& call) {
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    if (id == llvm::Intrinsic::expect) return value(call.getArgOperand(0));
    if (const auto* operation = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
        lower_block_operation(*operation);
        return {};
    }
    if (call.isLifetimeStartOrEnd() || id == llvm::Intrinsic::experimental_noalias_scope_decl ||
        id == llvm::Intrinsic::prefetch) {
        return {};
    }
    // Those that do what an OpenCL built-in does.
    const std::map<llvm::Intrinsic::ID, Call> twins = {
        {llvm::Intrinsic::fmuladd, {"mad", Number::real}},
        {llvm::Intrinsic::fma, {"fma", Number::real}},
        {llvm::Intrinsic::fabs, {"fabs", Number::real}},
        {llvm::Intrinsic::ctpop, {"popcount", Number::unsigned_integer}}};
    if (!twins.contains(id)) {
        throw Undecided{concat(call.getCalledFunction()->getName().str(), " is not modelled")};
    }
    Call twin = twins.at(id);
    for (const llvm::Use& argument : call.args()) twin.arguments.push_back(value(argument));
    twin.count = twin.arguments[0].size();
    twin.width = twin.arguments[0][0].width();
    return lower_builtin(builder_, twin);
}

bool Lowering::lower_annotation(const llvm::CallInst& call, llvm::StringRef name) {
    const Location location = location_of(call.getDebugLoc());
    if (name == "__clprim_allow_race") {
        if (!location.empty()) waived_lines_.push_back(location.front());
        return true;
    }
    if (name != "__assert" && name != "__requires") return false;
    if (name == "__requires" && location.size() != 1) {
        throw Undecided{"__requires must be at the top of the kernel, not in a helper"};
    }
    builder_.add(name == "__assert" ? Action::check : Action::require,
                 value(call.getArgOperand(0))[0]);
    return true;
}

Scalars Lowering::lower_call(const llvm::CallInst& call) {
    if (call.isInlineAsm()) throw Undecided{"inline assembly is not modelled"};
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr) throw Undecided{"a call through a pointer is not modelled"};
    if (callee->isIntrinsic()) return lower_intrinsic(call);
    const llvm::StringRef name = callee->getName();
    if (!callee->isDeclaration()) throw Undecided{concat("cannot inline ", name.str())};
    if (name == "printf") return arbitrary(call.getType());
    if (name == "__translate_sampler_initializer") throw Undecided{"images are not modelled"};
    if (lower_annotation(call, name)) return {};
    Call builtin = demangle(name).value_or(Call{.name = name.str()});
    for (const llvm::Use& argument : call.args()) {
        builtin.arguments.push_back(value(argument));
        if (argument->getType()->isPointerTy()) builtin.pointer = pointer(argument);
    }
    if (builtin.name == name) {
        note_idle_shuffle(builder_, builtin);
        throw Undecided{concat(name.str(), " has no body here")};
    }
    const std::vector<unsigned> widths = widths_of(call.getType());
    builtin.count = widths.size();
    builtin.width = widths.empty() ? 0 : widths[0];
    Scalars result = lower_builtin(builder_, builtin);
    if (result.size() != widths.size()) throw Undecided{concat(builtin.name, " is not modelled")};
    return result;
}

}  // namespace clprim::verify
