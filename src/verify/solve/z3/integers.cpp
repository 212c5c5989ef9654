#include <algorithm>
#include <bit>

#include "verify/solve/z3/translation.hpp"

namespace clprim::verify {
namespace {

__extension__ using Wide = __int128;

constexpr Wide power_of_two(unsigned exponent) { return Wide{1} << exponent; }

/// An integer from `low` to `high` that equals a term modulo 2^width. Sums are reduced only when
/// their size is asked for.
struct Congruent {
    z3::expr value;
    Wide low;
    Wide high;
};

class Integers : public Translation {
public:
    using Translation::Translation;

private:
    z3::expr literal(Wide value) {
        std::string digits;
        for (Wide rest = value < 0 ? -value : value; rest != 0 || digits.empty(); rest /= 10) {
            digits.insert(digits.begin(), static_cast<char>('0' + rest % 10));
        }
        return context_.int_val(((value < 0 ? "-" : "") + digits).c_str());
    }

    z3::expr fresh(const z3::sort& sort) {
        return {context_, Z3_mk_fresh_const(context_, "v", sort)};
    }

    Congruent bounded(const z3::expr& value, Wide low, Wide high) {
        solver_.add(literal(low) <= value && value <= literal(high));
        return {value, low, high};
    }

    Congruent reduce(const Congruent& loose, unsigned width, bool is_signed) {
        const Wide modulus = power_of_two(width);
        const Wide low = is_signed ? -modulus / 2 : 0;
        const Wide high = low + modulus - 1;
        if (loose.low < low - modulus || loose.high > high + modulus) {
            return bounded(loose.value - literal(modulus) * fresh(context_.int_sort()), low, high);
        }
        if (loose.low >= low && loose.high <= high) return loose;
        z3::expr value = loose.value;
        if (loose.low < low)
            value = z3::ite(loose.value < literal(low), value + literal(modulus), value);
        if (loose.high > high) {
            value = z3::ite(loose.value > literal(high), loose.value - literal(modulus), value);
        }
        return {value, low, high};
    }

    Congruent loose(Term term) {
        const Congruent& result = results_.at(term);
        if (!result.value.is_bool()) return result;
        return {z3::ite(result.value, literal(1), literal(0)), 0, 1};
    }

    Congruent exact(Term term, bool is_signed = false) {
        TermMap<Congruent>& known = reduced_.at(is_signed ? 1 : 0);
        if (!known.contains(term))
            known.emplace(term, reduce(loose(term), term.width(), is_signed));
        return known.at(term);
    }

    z3::expr number(Term term) override { return exact(term).value; }

    z3::expr truth(Term term) override {
        const z3::expr& result = results_.at(term).value;
        return result.is_bool() ? result : number(term) == 1;
    }

    Congruent anything(Term term) {
        if (term.width() == 1) return {fresh(context_.bool_sort()), 0, 1};
        return bounded(fresh(context_.int_sort()), term->range.low, term->range.high);
    }

    void declare(Term unknown) override { results_.emplace(unknown, anything(unknown)); }

    void translate(Term term) override {
        std::optional<z3::expr> boolean = logic(term);
        if (!boolean) boolean = comparison(term);
        Congruent result = boolean ? Congruent{*boolean, 0, 1} : arithmetic(term);
        if (std::max(-result.low, result.high) > power_of_two(96)) {
            result = reduce(result, term.width(), true);
        }
        if (result.low >= 0 && result.high < power_of_two(term.width())) {
            result.low = std::max<Wide>(result.low, term->range.low);
            result.high = std::min<Wide>(result.high, term->range.high);
        }
        results_.emplace(term, result);
    }

    std::optional<z3::expr> comparison(Term term) {
        const bool is_signed = term.is(Op::signed_less);
        if (is_signed || term.is(Op::less)) {
            return exact(term[0], is_signed).value < exact(term[1], is_signed).value;
        }
        if (!term.is(Op::equal)) return std::nullopt;
        const Congruent a = loose(term[0]);
        const Congruent b = loose(term[1]);
        if (std::max(a.high - b.low, b.high - a.low) < power_of_two(term[0].width())) {
            return a.value == b.value;
        }
        return number(term[0]) == number(term[1]);
    }

    Congruent arithmetic(Term term) {
        const Op op = term->operation.op;
        if (op == Op::constant) {
            const Wide value = as_signed(term->payload, term.width());
            return {literal(value), value, value};
        }
        if (op == Op::truncate) return loose(term[0]);
        if (op == Op::zero_extend || op == Op::sign_extend)
            return exact(term[0], op == Op::sign_extend);
        if (op == Op::select) return either(truth(term[0]), loose(term[1]), loose(term[2]));
        if (op >= Op::minimum && op <= Op::signed_maximum) {
            const Congruent a = exact(term[0], op >= Op::signed_minimum);
            const Congruent b = exact(term[1], op >= Op::signed_minimum);
            const bool wants_least = op == Op::minimum || op == Op::signed_minimum;
            return either(wants_least ? a.value < b.value : b.value < a.value, a, b);
        }
        const Congruent a = loose(term[0]);
        const Congruent b = loose(term[1]);
        if (op == Op::add) return {a.value + b.value, a.low + b.low, a.high + b.high};
        if (op == Op::subtract) return {a.value - b.value, a.low - b.high, a.high - b.low};
        return term[1].is(Op::constant) ? with_constant(term, a, b.low) : anything(term);
    }

    static Congruent either(const z3::expr& condition, const Congruent& a, const Congruent& b) {
        return {z3::ite(condition, a.value, b.value), std::min(a.low, b.low),
                std::max(a.high, b.high)};
    }

    Congruent with_constant(Term term, Congruent a, Wide factor) {
        const Op op = term->operation.op;
        const Bits bits = term[1]->payload;
        if (op == Op::multiply) {
            const bool is_large = std::max(factor, -factor) > power_of_two(28);
            if (is_large) a = exact(term[0], true);
            return {a.value * literal(factor), std::min(a.low * factor, a.high * factor),
                    std::max(a.low * factor, a.high * factor)};
        }
        if (op == Op::bit_xor && factor == -1) return {-a.value - 1, -a.high - 1, -a.low - 1};
        const unsigned zeros = std::countr_zero(bits);
        if (op == Op::bit_and && bits != 0 && bits >> zeros == all_ones(std::popcount(bits))) {
            const auto below = [&](unsigned bit) {
                return z3::mod(a.value, literal(power_of_two(bit)));
            };
            return {below(std::bit_width(bits)) - below(zeros), 0, bits};
        }
        const bool shifts = op == Op::shift_right || op == Op::signed_shift_right;
        const bool is_signed =
            op == Op::signed_shift_right || op == Op::signed_divide || op == Op::signed_remainder;
        const bool is_rest = op == Op::remainder || op == Op::signed_remainder;
        if (factor <= 0 || (shifts ? factor > 64 : !is_signed && !is_rest && op != Op::divide)) {
            return anything(term);
        }
        const Wide size = shifts ? power_of_two(bits) : factor;
        const z3::expr divisor = literal(size);
        a = exact(term[0], is_signed);
        // Z3 rounds down, as a shift does; C divides towards zero.
        const z3::expr quotient =
            shifts || a.low >= 0 ? a.value / divisor
                                 : z3::ite(a.value < 0, -(-a.value / divisor), a.value / divisor);
        if (is_rest) return {a.value - divisor * quotient, a.low < 0 ? 1 - size : 0, size - 1};
        return {quotient, a.low / size - (a.low < 0 ? 1 : 0), a.high / size};
    }

    TermMap<Congruent> results_;
    std::array<TermMap<Congruent>, 2> reduced_;
};

}  // namespace

std::unique_ptr<Translation> as_integers(z3::solver& solver) {
    return std::make_unique<Integers>(solver);
}

}  // namespace clprim::verify
