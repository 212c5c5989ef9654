#include <algorithm>
#include <bit>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "plan/scan/kernels.hpp"

namespace clprim::scans {
namespace {

Type integer_of_size(std::size_t size, bool with_sign) {
    const auto first = static_cast<int>(with_sign ? Type::i8 : Type::u8);
    return static_cast<Type>(first + std::countr_zero(size));
}

Type without_sign(Type type) {
    return is_signed(type) ? integer_of_size(size_of(type), false) : type;
}

bool is_pair(Type type, const Profile& profile) {
    return is_integer(type) && size_of(type) == 8 && !profile.has_int64;
}

std::string_view spelling(Type type, const Profile& profile) {
    return type == Type::record ? "Record" : is_pair(type, profile) ? "Wide" : opencl_type(type);
}

std::string_view reader(Type type) {
    return type == Type::f16    ? "f16_to_float"
           : type == Type::bf16 ? "bf16_to_float"
           : type == Type::f32  ? "flush"
                                : "UNCHANGED";
}

std::string writer(Type type) { return is_float(type) ? concat("write_", type) : "UNCHANGED"; }

/// C converts every other pair of types by itself.
std::string_view widener(Type from, Type to, const Profile& profile) {
    if (is_pair(from, profile) && to == Type::f64) {
        return is_signed(from) ? "signed_wide_to_double" : "wide_to_double";
    }
    if (is_pair(from, profile) || !is_pair(to, profile)) return "UNCHANGED";
    return is_signed(from) ? "wide_from_int" : "wide_from_uint";
}

std::string operator_name(ScanOperator op, Type type, const Target& target) {
    const bool pair = is_pair(type, target.profile);
    const bool flushing = type == Type::f32 && target.reproducible;
    switch (op) {
        case ScanOperator::sum:
            return pair ? "wide_add" : flushing ? "add" : "PLAIN_SUM";
        case ScanOperator::product:
            return pair ? "wide_multiply" : flushing ? "multiply" : "PLAIN_PRODUCT";
        case ScanOperator::bit_and:
            return "BIT_AND";
        case ScanOperator::bit_or:
            return "BIT_OR";
        case ScanOperator::bit_xor:
            return "BIT_XOR";
        default:
            const std::string_view wide = is_signed(type) ? "SIGNED_WIDE" : "WIDE";
            return concat(pair             ? wide
                          : is_float(type) ? "FLOAT"
                                           : "PLAIN",
                          op == ScanOperator::min ? "_MIN" : "_MAX");
    }
}

std::string identity_text(ScanOperator op, Type type) {
    if (is_float(type)) {
        // Adding +0 would turn a -0 into +0.
        return op == ScanOperator::sum       ? "-0.0f"
               : op == ScanOperator::product ? "1"
               : op == ScanOperator::min     ? "INFINITY"
                                             : "-INFINITY";
    }
    const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
    const std::uint64_t least = is_signed(type) ? sign : 0;
    const std::uint64_t bits = op == ScanOperator::product   ? 1
                               : op == ScanOperator::bit_and ? ~std::uint64_t{0}
                               : op == ScanOperator::min     ? ~least
                               : op == ScanOperator::max     ? least
                                                             : 0;
    const std::string low = concat(bits & 0xffffffff, 'u');
    return size_of(type) < 8 ? low : concat("wide_from_words(", low, ", ", bits >> 32, "u)");
}

void describe_types(Recipe& recipe, const Problem& problem, const Target& target) {
    const Profile& profile = target.profile;
    const bool ordered = problem.op == ScanOperator::min || problem.op == ScanOperator::max;
    Type number = problem.running.type;
    Type in = problem.in.type;
    Type out = problem.emits() ? number : problem.out.type;
    const Type value = ordered || problem.own_combine() ? number : without_sign(number);
    if (!problem.code && is_integer(value)) {
        // Nobody sees the difference, and so i32 and u32 share their programs.
        number = out = value;
        if (size_of(in) == size_of(value)) in = value;
    }
    const bool narrow = is_unsigned(value) && size_of(value) < 4;
    const Type mark = integer_of_size(problem.mark_size, false);
    recipe.symbol("IN_TYPE", spelling(in, profile))
        .symbol("IN_NUMBER", spelling(computed_as(in), profile))
        .symbol("NUMBER_TYPE", spelling(number, profile))
        .symbol("VALUE_TYPE", spelling(value, profile))
        .symbol("PROMOTED_TYPE", spelling(narrow ? Type::u32 : value, profile))
        .symbol("OUT_NUMBER", spelling(computed_as(out), profile))
        .symbol("OUT_TYPE", spelling(out, profile))
        .symbol("MARK_TYPE", spelling(mark, profile))
        .constant("MARK_IS_PAIR", is_pair(mark, profile))
        .symbol("READ_IN", reader(in))
        .symbol("WIDEN", widener(in, number, profile))
        .symbol("READ_VALUE", reader(value))
        .symbol("WRITE_VALUE", writer(value))
        .symbol("WRITE_OUT", writer(out));
    if (problem.own_combine()) return;
    recipe.symbol("OPERATOR", operator_name(problem.op, value, target))
        .symbol("IDENTITY", identity_text(problem.op, value));
}

void describe_code(Recipe& recipe, const Code& code, const Profile& profile) {
    std::string arrays, scalars;
    for (const Given& given : code.arguments) {
        const std::string_view type = given.type == Type::f16 && !given.value ? "half"
                                      : given.record.empty() ? spelling(given.type, profile)
                                                             : given.record;
        const bool read_only = !given.value && !given.written;
        (given.value ? scalars : arrays) +=
            concat(" DO(", read_only ? "const " : "", type, ", ", given.name, ")");
    }
    recipe.symbol("ARRAYS(DO)", arrays)
        .symbol("SCALARS(DO)", scalars)
        .constant("HAS_RECORD", !code.record.empty())
        .constant("RECORD_SIZE", static_cast<std::int64_t>(code.record_size))
        .constant("OWN_COMBINE", !code.combine.empty())
        .constant("OWN_LOAD", !code.load.empty())
        .constant("OWN_STORE", !code.store.empty())
        .constant("OWN_EMIT", !code.emit.empty());
}

bool code_sees_64_bits(const Problem& problem) {
    if (!problem.code) return false;
    const auto is_wide = [](Type type) { return type == Type::u64 || type == Type::i64; };
    const std::vector<Given>& arguments = problem.code->arguments;
    return is_wide(problem.in.type) || is_wide(problem.running.type) || is_wide(problem.out.type) ||
           std::any_of(arguments.begin(), arguments.end(),
                       [&](const Given& given) { return is_wide(given.type); });
}

}  // namespace

Recipe scan_recipe(std::string_view root, const Problem& problem, const Target& target,
                   std::size_t group_size) {
    // The caller's expressions treat 64-bit integers as `long`, so pairs of words cannot stand in.
    Target written_for = target;
    written_for.profile.has_int64 = target.profile.has_int64 || code_sees_64_bits(problem);
    Recipe recipe = make_recipe(root, written_for, group_size);
    recipe.constant("BY_FLAGS", problem.segments == Segments::by_flags)
        .constant("BY_KEYS", problem.segments == Segments::by_keys)
        .constant("ROUNDS", problem.rounds())
        .constant("HAS_CODE", problem.code.has_value());
    describe_types(recipe, problem, written_for);
    const Code code = problem.code.value_or(Code{});
    describe_code(recipe, code, written_for.profile);
    const std::array<std::pair<std::string_view, std::string_view>, 7> parts{
        {{"declarations", code.declarations},
         {"record", code.record},
         {"combine", code.combine},
         {"identity", code.identity},
         {"load", code.load},
         {"store", code.store},
         {"emit", code.emit}}};
    for (const auto& [name, text] : parts) {
        if (problem.code) {
            recipe.supply(name, text);
        } else {
            recipe.choose(name, "scan/no_code.cl");
        }
    }
    return recipe;
}

}  // namespace clprim::scans
