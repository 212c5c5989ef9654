#include <algorithm>
#include <bit>

#include "verify/solve/z3/translation.hpp"

namespace clprim::verify {
namespace {

class BitVectors : public Translation {
public:
    using Translation::Translation;

private:
    void declare(Term unknown) override { results_.emplace(unknown, variable(unknown)); }
    void translate(Term term) override { results_.emplace(term, expression(term)); }

    z3::expr literal(Bits value, unsigned width) { return context_.bv_val(value, width); }

    z3::expr number(Term term) override {
        const z3::expr& result = results_.at(term);
        return result.is_bool() ? z3::ite(result, literal(1, 1), literal(0, 1)) : result;
    }
    z3::expr truth(Term term) override {
        const z3::expr& result = results_.at(term);
        return result.is_bool() ? result : result == literal(1, 1);
    }
    static z3::expr widened(const z3::expr& value, unsigned width) {
        const unsigned from = value.get_sort().bv_size();
        return from == width ? value : z3::zext(value, width - from);
    }
    static unsigned width_needed(Term term) {
        return std::max<unsigned>(std::bit_width(term->range.high), 1);
    }

    /// With no more bits than its range needs.
    z3::expr variable(Term term) {
        const z3::symbol name = context_.int_symbol(static_cast<int>(term->id));
        if (term.width() == 1) return context_.constant(name, context_.bool_sort());
        const unsigned width = width_needed(term);
        const z3::expr value = context_.constant(name, context_.bv_sort(width));
        const auto [low, high] = term->range;
        if (low != 0) solver_.add(z3::uge(value, literal(low, width)));
        if (high != all_ones(width)) solver_.add(z3::ule(value, literal(high, width)));
        return widened(value, term.width());
    }

    z3::expr expression(Term term) {
        const unsigned width = term.width();
        if (const auto boolean = logic(term)) return *boolean;
        if (term.is(Op::constant)) return literal(term->payload, width);
        if (term.is(Op::select)) return z3::ite(truth(term[0]), number(term[1]), number(term[2]));
        const z3::expr a = number(term[0]);
        if (term.is(Op::zero_extend)) return widened(a, width);
        if (term.is(Op::sign_extend)) return z3::sext(a, width - term[0].width());
        if (term.is(Op::truncate)) return a.extract(width - 1, 0);
        // Arithmetic is done in as few bits as the ranges allow.
        unsigned narrow = term[0].width();
        if (term.is(Op::add) || term.is(Op::subtract) || term.is(Op::multiply)) {
            narrow = width_needed(term);
        } else if ((term.is(Op::divide) || term.is(Op::remainder)) && term[1]->range.low != 0) {
            narrow = std::max(width_needed(term[0]), width_needed(term[1]));
        }
        const z3::expr result = arithmetic(term->operation.op, a.extract(narrow - 1, 0),
                                           number(term[1]).extract(narrow - 1, 0), narrow);
        return result.is_bool() ? result : widened(result, width);
    }

    // clang-format off
    static z3::expr arithmetic(Op op, const z3::expr& a, const z3::expr& b, unsigned width) {
        switch (op) {
            case Op::add: return a + b;
            case Op::subtract: return a - b;
            case Op::multiply: return a * b;
            case Op::multiply_high:
                return (z3::zext(a, width) * z3::zext(b, width)).extract(2 * width - 1, width);
            case Op::bit_and: return a & b;
            case Op::bit_or: return a | b;
            case Op::bit_xor: return a ^ b;
            case Op::minimum: return z3::ite(z3::ult(a, b), a, b);
            case Op::maximum: return z3::ite(z3::ult(a, b), b, a);
            case Op::signed_minimum: return z3::ite(a < b, a, b);
            case Op::signed_maximum: return z3::ite(a < b, b, a);
            case Op::equal: return a == b;
            case Op::less: return z3::ult(a, b);
            case Op::signed_less: return a < b;
            case Op::divide: return z3::udiv(a, b);
            case Op::remainder: return z3::urem(a, b);
            case Op::signed_divide: return a / b;
            case Op::signed_remainder: return z3::srem(a, b);
            case Op::shift_left: return z3::shl(a, b);
            case Op::shift_right: return z3::lshr(a, b);
            default: return z3::ashr(a, b);
        }
    }
    // clang-format on

    TermMap<z3::expr> results_;
};

}  // namespace

std::unique_ptr<Translation> as_bit_vectors(z3::solver& solver) {
    return std::make_unique<BitVectors>(solver);
}

}  // namespace clprim::verify
