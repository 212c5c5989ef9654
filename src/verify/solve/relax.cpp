#include <algorithm>
#include <bit>

#include "verify/solve/solver.hpp"

namespace clprim::verify {
namespace {

/// Rewrites a condition from its leaves up, collecting what is known of the products it drops.
class ProductRemover {
public:
    explicit ProductRemover(Term condition)
        : terms_(*condition->terms), lemmas_(terms_.truth(true)) {}

    std::optional<Term> run(Term condition) {
        constexpr std::size_t most_products = 64;
        TermMap<Term> results{{Term(), Term()}};
        for (const Term term : subterms(condition)) {
            const std::array operands{results[term[0]], results[term[1]], results[term[2]]};
            results[term] = replace(term, operands);
            if (products_.size() > most_products) return std::nullopt;
        }
        if (products_.empty()) return std::nullopt;
        for (std::size_t first = 0; first < products_.size(); ++first) {
            for (std::size_t second = 0; second < first; ++second) {
                relate(products_[first], products_[second]);
            }
        }
        return results[condition] & lemmas_;
    }

private:
    struct Product {
        std::array<Term, 2> factors;
        Term low;
        Term high;
    };

    Term replace(Term term, const std::array<Term, 3>& operands) {
        const auto [a, b, unused] = operands;
        if (!b || a.is(Op::constant) || b.is(Op::constant)) return terms_.rebuild(term, operands);
        if (term.is(Op::multiply)) return product(a, b).low;
        if (term.is(Op::multiply_high)) return product(a, b).high;
        const bool is_signed = term.is(Op::signed_divide) || term.is(Op::signed_remainder);
        if (!is_signed && !term.is(Op::divide) && !term.is(Op::remainder)) {
            return terms_.rebuild(term, operands);
        }
        const auto [quotient, rest] = division(a, b);
        const Term value = term.is(Op::divide) || term.is(Op::signed_divide) ? quotient : rest;
        Term defined = ~equal(b, 0);
        if (is_signed) defined = defined & ~is_negative(a) & ~is_negative(b);
        return choose(defined, value, terms_.variable(a.width()));
    }

    Product product(Term a, Term b) {
        for (const Product& known : products_) {
            if (known.factors == std::array{a, b} || known.factors == std::array{b, a})
                return known;
        }
        const unsigned width = a.width();
        const auto unknown = [&](Op op) {
            return terms_.variable(width, Scope::item,
                                   compute(operation_of(op, width, width), a->range, b->range, {}));
        };
        const Product made{{a, b}, unknown(Op::multiply), unknown(Op::multiply_high)};
        const Term fits = equal(made.high, 0);
        for (unsigned split = width / 8; split < width && !always(fits); split += width / 8) {
            assume(at_most(a, all_ones(split)) & at_most(b, all_ones(width - split)), fits);
        }
        for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
            assume(equal(x, 0), fits & equal(made.low, 0));
            assume(equal(x, 1), fits & equal(made.low, y));
            assume(fits & ~equal(x, 0), at_most(y, made.low));
            const Bits most = std::max<Bits>(y->range.high, 1);
            const Bits limit = all_ones(width) / most;
            assume(at_most(x, limit), fits & at_most(made.low, minimum(x, limit) * most));
        }
        return products_.emplace_back(made);
    }

    std::pair<Term, Term> division(Term a, Term b) {
        const Term key = terms_.tuple(std::array{a, b});
        if (divisions_.contains(key)) return divisions_.at(key);
        const Term quotient = terms_.variable(a.width(), Scope::item, {0, a->range.high});
        const Term rest = terms_.variable(a.width(), Scope::item, {0, a->range.high});
        const Product whole = product(quotient, b);
        assume(~equal(b, 0), equal(whole.high, 0) & at_most(whole.low, a) &
                                 equal(whole.low + rest, a) & less(rest, b) & at_most(quotient, a));
        return divisions_[key] = {quotient, rest};
    }

    /// With one factor in common, products keep the order of the other, a factor apart at least.
    void relate(const Product& first, const Product& second) {
        for (const std::size_t x : {0, 1}) {
            for (const std::size_t y : {0, 1}) {
                const Term common = first.factors.at(x);
                if (common != second.factors.at(y)) continue;
                const Term a = first.factors.at(1 - x);
                const Term b = second.factors.at(1 - y);
                assume(equal(a, b), equal(first.low, second.low) & equal(first.high, second.high));
                assume(less(a, b), falls_short(first, second, common));
                assume(less(b, a), falls_short(second, first, common));
            }
        }
    }

    static Term falls_short(const Product& lesser, const Product& greater, Term gap) {
        const Term next = lesser.low + gap;
        return implies(equal(greater.high, 0), equal(lesser.high, 0) & at_most(lesser.low, next) &
                                                   at_most(next, greater.low));
    }

    void assume(Term premise, Term conclusion) { lemmas_ = lemmas_ & implies(premise, conclusion); }

    Terms& terms_;
    Term lemmas_;
    std::vector<Product> products_;
    TermMap<std::pair<Term, Term>> divisions_;
};

/// `less(a, b)` holds only if some threshold has `b` at or above it and `a` below.
std::optional<Term> through_threshold(Term comparison) {
    const bool is_signed = comparison.is(Op::signed_less);
    const Op least = is_signed ? Op::signed_minimum : Op::minimum;
    const Op greatest = is_signed ? Op::signed_maximum : Op::maximum;
    const auto in_network = [&](Term term) { return term.is(least) || term.is(greatest); };
    if (!in_network(comparison[0]) || !in_network(comparison[1])) return std::nullopt;
    TermMap<Term> reaches;
    const auto of = [&](Term term) {
        const auto [entry, is_new] = reaches.try_emplace(term);
        if (is_new) entry->second = term->terms->variable(1);
        return entry->second;
    };
    for (const Term term : subterms(comparison)) {
        if (!in_network(term)) continue;
        const Term a = of(term[0]);
        const Term b = of(term[1]);
        reaches[term] = term.is(least) ? a & b : a | b;
    }
    return ~of(comparison[0]) & of(comparison[1]);
}

}  // namespace

std::optional<Term> without_products(Term condition) {
    return ProductRemover(condition).run(condition);
}

std::optional<Term> with_zeros_and_ones(Term condition) {
    for (const Term part : conjuncts(condition)) {
        if (!part.is(Op::less) && !part.is(Op::signed_less)) continue;
        if (const auto easier = through_threshold(part)) return easier;
    }
    return std::nullopt;
}

}  // namespace clprim::verify
