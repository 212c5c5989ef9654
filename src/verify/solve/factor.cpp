// `x + y * w + z * w * h` and `(y + 1) * w + x` reach the solver as sums of several products. With
// the pitch taken out each is one product plus a rest, whose order `without_products` knows.

#include <algorithm>

#include "verify/solve/solver.hpp"

namespace clprim::verify {
namespace {

struct Monomial {
    Bits coefficient;
    std::vector<Term> factors;
};
using Polynomial = std::vector<Monomial>;

Polynomial product_of(const Polynomial& first, const Polynomial& second) {
    Polynomial product;
    for (const Monomial& a : first) {
        for (Monomial b : second) {
            b.coefficient *= a.coefficient;
            b.factors.insert(b.factors.end(), a.factors.begin(), a.factors.end());
            product.push_back(std::move(b));
        }
    }
    return product;
}

/// Nothing for a term that is no sum or product, or that is too large to be an index.
std::optional<Polynomial> expand(Term term, const TermMap<Polynomial>& known) {
    constexpr std::size_t most_monomials = 16;
    constexpr std::size_t most_factors = 4;
    if (term.is(Op::constant)) return Polynomial{{term->payload, {}}};
    if (!term.is(Op::add) && !term.is(Op::subtract) && !term.is(Op::multiply)) return std::nullopt;
    const Polynomial& first = known.at(term[0]);
    Polynomial result = known.at(term[1]);
    if (term.is(Op::multiply)) {
        result = product_of(first, result);
    } else {
        if (term.is(Op::subtract)) result = product_of({{~Bits{0}, {}}}, result);
        result.insert(result.begin(), first.begin(), first.end());
    }
    const auto is_long = [](const Monomial& each) { return each.factors.size() > most_factors; };
    if (result.size() > most_monomials || std::any_of(result.begin(), result.end(), is_long))
        return std::nullopt;
    return result;
}

bool has_factor(const Monomial& monomial, Term factor) {
    return std::count(monomial.factors.begin(), monomial.factors.end(), factor) != 0;
}

/// The factor that the whole launch shares and that most monomials have, if at least `least` do.
Term find_pitch(const Polynomial& polynomial, std::ptrdiff_t least) {
    Term pitch;
    for (const Monomial& monomial : polynomial) {
        if (monomial.factors.size() < 2) continue;
        for (const Term factor : monomial.factors) {
            const auto count =
                std::count_if(polynomial.begin(), polynomial.end(),
                              [&](const Monomial& each) { return has_factor(each, factor); });
            if (factor->scope != Scope::launch || count < least) continue;
            pitch = factor;
            least = count + 1;
        }
    }
    return pitch;
}

/// By Horner's rule, as a term as wide as `like`.
Term nested(const Polynomial& polynomial, Term like) {
    const Term pitch = find_pitch(polynomial, 1);
    Polynomial multiples;
    Term rest = matching(like, 0);
    for (Monomial monomial : polynomial) {
        std::vector<Term>& factors = monomial.factors;
        if (has_factor(monomial, pitch)) {
            factors.erase(std::find(factors.begin(), factors.end(), pitch));
            multiples.push_back(std::move(monomial));
            continue;
        }
        Term value = matching(like, monomial.coefficient);
        for (const Term factor : factors) value = value * factor;
        rest = rest + value;
    }
    if (!pitch) return rest;
    // Simplification would multiply it out again.
    const Term rows = nested(multiples, like);
    const Operation multiply = operation_of(Op::multiply, like.width(), like.width());
    return rest + like->terms->node(multiply, rows, pitch, {},
                                    compute(multiply, rows->range, pitch->range, {}));
}

}  // namespace

std::optional<Term> with_pitches_factored(Term condition) {
    TermMap<Term> results{{Term(), Term()}};
    TermMap<Polynomial> polynomials;
    for (const Term term : subterms(condition)) {
        const std::optional<Polynomial> polynomial = expand(term, polynomials);
        results[term] = polynomial && find_pitch(*polynomial, 2)
                            ? nested(*polynomial, term)
                            : term->terms->rebuild(
                                  term, {results[term[0]], results[term[1]], results[term[2]]});
        polynomials[term] = polynomial.value_or(Polynomial{{1, {results[term]}}});
    }
    return results[condition] == condition ? std::nullopt : std::optional(results[condition]);
}

}  // namespace clprim::verify
