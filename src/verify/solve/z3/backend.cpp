#include <algorithm>

#include "verify/solve/z3/translation.hpp"

namespace clprim::verify {
namespace {

/// Functions become plain unknowns that agree wherever their arguments do (Ackermann's
/// reduction). Leaving some of that out only allows more.
Term with_consistent_functions(Term condition) {
    constexpr std::size_t most_pairs = 3000;
    std::map<std::tuple<Bits, Real, std::uint32_t, unsigned, unsigned>, std::vector<Term>> uses;
    std::size_t pairs = 0;
    for (const Term term : subterms(condition)) {
        if (!is_unknown(term) || term.is(Op::variable)) continue;
        const Operation& operation = term->operation;
        std::vector<Term>& earlier = uses[{term->payload, operation.real, operation.approximation,
                                           operation.width, operation.operand_width}];
        for (const Term other : earlier) {
            if (pairs > most_pairs) break;
            Term same = equal(term[0], other[0]);
            for (const std::size_t at : {1, 2}) {
                if (term[at]) same = same & equal(term[at], other[at]);
            }
            pairs += never(same) ? 0 : 1;
            condition = condition & implies(same, equal(term, other));
        }
        earlier.push_back(term);
    }
    return condition;
}

z3::tactic with_older_arithmetic(const z3::tactic& tactic) {
    z3::params choice(tactic.ctx());
    choice.set("arith.solver", 2U);
    return z3::with(tactic, choice);
}

}  // namespace

std::optional<z3::expr> Translation::logic(Term term) {
    if (term.width() != 1) return std::nullopt;
    if (term.is(Op::constant)) return context_.bool_val(always(term));
    if (term.is(Op::bit_and)) return truth(term[0]) && truth(term[1]);
    if (term.is(Op::bit_or)) return truth(term[0]) || truth(term[1]);
    if (term.is(Op::select)) return z3::ite(truth(term[0]), truth(term[1]), truth(term[2]));
    if (!term.is(Op::bit_xor)) return std::nullopt;
    return always(term[1]) ? !truth(term[0]) : truth(term[0]) != truth(term[1]);
}

Answer Translation::solve(Term condition, std::uint64_t steps, double seconds) {
    TermSet seen;
    std::vector<Term> unknowns;
    const auto done = [&](Term term) {
        if (is_unknown(term) && seen.insert(term).second) declare(unknowns.emplace_back(term));
        return seen.contains(term);
    };
    visit_subterms(condition, done, [&](Term term) { translate(*seen.insert(term).first); });
    solver_.add(truth(condition));
    z3::params limits(context_);
    limits.set("rlimit", static_cast<unsigned>(std::min<Bits>(steps, all_ones(32))));
    limits.set("timeout", static_cast<unsigned>(std::clamp(seconds * 1000 + 1, 1.0, 4e9)));
    solver_.set(limits);
    const z3::check_result result = solver_.check();
    if (result != z3::sat)
        return {result == z3::unsat ? Answer::Kind::impossible : Answer::Kind::undecided};
    Answer answer{Answer::Kind::possible};
    const z3::model found = solver_.get_model();
    for (const Term term : unknowns) {
        const Bits value = found.eval(number(term), true).get_numeral_uint64();
        answer.model.set(term, std::clamp(value, term->range.low, term->range.high));
    }
    return answer;
}

struct Backend::Context {
    z3::context z3;
    z3::tactic simplify = z3::tactic(z3, "simplify") & z3::tactic(z3, "propagate-values") &
                          z3::tactic(z3, "solve-eqs") & z3::tactic(z3, "simplify");
    z3::tactic bits = simplify & z3::tactic(z3, "bit-blast") & z3::tactic(z3, "sat");
    z3::tactic integers = simplify & z3::tactic(z3, "smt");
    /// Z3's older arithmetic solver. The default one proves more within a limit of steps, but can
    /// spend minutes on one step of an easy question.
    z3::tactic quick_integers = simplify & with_older_arithmetic(z3::tactic(z3, "smt"));
};

Backend::Backend() = default;
Backend::~Backend() = default;

Answer Backend::solve(Term condition, Theory theory, std::uint64_t steps,
                      const Deadline& deadline) {
    if (never(condition)) return {Answer::Kind::impossible};
    deadline.check();
    if (!context_) {
        [[maybe_unused]] static const bool is_limited =
            (z3::set_param("memory_max_size", 2048), true);
        context_ = std::make_unique<Context>();
    }
    try {
        const bool is_exact = theory == Theory::bit_vectors;
        const Term consistent = with_consistent_functions(condition);
        const auto ask = [&](const z3::tactic& tactic) {
            z3::solver solver = tactic.mk_solver();
            return (is_exact ? as_bit_vectors(solver) : as_integers(solver))
                ->solve(consistent, steps, deadline.seconds_left());
        };
        Answer answer = ask(is_exact ? context_->bits : context_->quick_integers);
        if (!is_exact && answer.kind == Answer::Kind::undecided) answer = ask(context_->integers);
        if (!is_exact && answer.possible() && answer.model(consistent) == 0) return {};
        return answer;
    } catch (const z3::exception& error) {
        deadline.check();
        throw Undecided{std::string("the solver gave up: ") + error.msg()};
    }
}

}  // namespace clprim::verify
