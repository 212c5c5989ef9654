// Every proof rests on the ranges, the rewriting and the two translations for Z3. Here random
// expressions go through each, against plain evaluation.

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "verify/solve/solver.hpp"

namespace clprim::verify {
namespace {

/// A term, and its value by plain evaluation where each variable has its chosen value.
struct Sample {
    Term term;
    Bits value;
};

class RandomTerms {
public:
    explicit RandomTerms(unsigned seed) : random_(seed), is_chosen(terms_.truth(true)) {}

    Sample make(unsigned width, unsigned depth) {
        std::vector<Sample>& made = made_[width];
        if (!made.empty() && below(4) == 0) return made[below(made.size())];
        const Sample sample = depth == 0 ? leaf(width) : operation(width, depth - 1);
        return made_[width].emplace_back(sample);
    }

private:
    Bits below(Bits limit) { return random_() % limit; }

    Bits awkward(unsigned width) {
        const std::array<Bits, 5> bases = {0, sign_bit(width), Bits{1} << below(width), below(70),
                                           random_()};
        return (bases.at(below(bases.size())) + below(3) - 1) & all_ones(width);
    }

    Sample leaf(unsigned width) {
        const Bits value = awkward(width);
        if (below(3) == 0) return {terms_.constant(width, value), value};
        Range range = hull(Range::of(value), Range::of(awkward(width)));
        if (below(2) == 0) range = below(2) == 0 ? Range::any(width) : Range{0, range.high};
        const Term variable = terms_.variable(width, Scope::item, range);
        model.set(variable, value);
        is_chosen = is_chosen & equal(variable, value);
        return {variable, value};
    }

    Sample operation(unsigned width, unsigned depth) {
        constexpr std::array<unsigned, 4> widths = {1, 8, 32, 64};
        auto op = static_cast<Op>(below(static_cast<Bits>(Op::real)));
        unsigned from = widths.at(below(widths.size()));
        const bool compares = op == Op::equal || op == Op::less || op == Op::signed_less;
        const bool resizes = op >= Op::zero_extend;
        if (resizes && from > width) op = Op::truncate;
        if (resizes && from < width && op == Op::truncate) op = Op::zero_extend;
        const bool is_logic = (op >= Op::bit_and && op <= Op::bit_xor) || op == Op::select;
        if (width == 1 ? !compares && !resizes && !is_logic : compares)
            return operation(width, depth);
        if (resizes && from == width) return operation(width, depth);
        if (!compares && !resizes) from = width;
        const Operation chosen = operation_of(op, width, from);
        const Sample a = make(op == Op::select ? 1 : from, depth);
        const Sample b = resizes ? Sample{} : make(from, below(2) == 0 ? depth : 0);
        const Sample c = op == Op::select ? make(from, depth) : Sample{};
        return {compute(chosen, a.term, b.term, c.term), fold(chosen, a.value, b.value, c.value)};
    }

    std::mt19937_64 random_;
    Terms terms_;
    std::map<unsigned, std::vector<Sample>> made_;

public:
    Model model;
    Term is_chosen;
};

}  // namespace

TEST_CASE("rewriting keeps a term's value, inside its range and above its known zeros") {
    for (unsigned seed = 0; seed < 20000; ++seed) {
        RandomTerms random(seed);
        const auto [term, value] = random.make(seed % 2 == 0 ? 32 : 1, 1 + seed % 4);
        INFO("seed ", seed);
        REQUIRE(random.model(term) == value);
        REQUIRE(term->range.contains(value));
        REQUIRE((value & all_ones(term->zeros)) == 0);
    }
}

TEST_CASE("no translation or relaxation refutes what holds, and bit-vectors refute the rest") {
    constexpr std::uint64_t steps = 1'000'000;
    const Deadline deadline(600);
    Backend backend;
    for (unsigned seed = 0; seed < 150; ++seed) {
        RandomTerms random(seed);
        const auto [term, value] = random.make(seed % 2 == 0 ? 32 : 8, 3);
        const Term holds = random.is_chosen & equal(term, value);
        const Term fails = random.is_chosen & ~equal(term, value);
        INFO("seed ", seed);
        REQUIRE(backend.solve(fails, Theory::bit_vectors, steps, deadline).impossible());
        const Term relaxed = without_products(holds).value_or(holds);
        REQUIRE(!backend.solve(relaxed, Theory::integers, steps, deadline).impossible());
    }
}

TEST_CASE("taking a pitch out of a sum of products keeps its value") {
    unsigned factored = 0;
    for (unsigned seed = 0; seed < 5000; ++seed) {
        RandomTerms random(seed);
        const unsigned width = seed % 2 == 0 ? 32 : 64;
        const Term pitch = random.is_chosen->terms->variable(width, Scope::launch);
        random.model.set(pitch, scramble(seed) & all_ones(width));
        const auto part = [&] { return random.make(width, seed % 3).term; };
        const Term sum = (part() + 1) * pitch - part() * pitch * part() + part();
        const std::optional<Term> other = with_pitches_factored(sum);
        if (!other) continue;
        ++factored;
        INFO("seed ", seed);
        REQUIRE(random.model(*other) == random.model(sum));
        REQUIRE((*other)->range.contains(random.model(sum)));
    }
    CHECK(factored > 1000);
}

TEST_CASE("the bounds on floating-point functions hold for their true results") {
    constexpr std::array<float, 12> values = {0.0F,   -0.0F, 1e-40F, 0.5F,  -1.0F,    1.0F,
                                              -2.75F, 255,   3e9F,   3e38F, INFINITY, NAN};
    constexpr std::array functions = {Real::add,   Real::subtract, Real::multiply,
                                      Real::floor, Real::rint,     Real::from_signed};
    for (unsigned seed = 0; seed < 20000; ++seed) {
        std::mt19937_64 random(seed);
        Terms terms;
        Model model;
        const auto pick = [&] { return bits_from_real(values.at(random() % values.size()), 32); };
        const auto apply = [&](Real function, Term a, Term b) {
            const Operation operation{Op::real, 32, 32, function};
            const Term result = compute(operation, a, b, {});
            const auto value = fold_real(operation, model(a), b ? model(b) : 0, 0);
            model.set(result, value.value_or(random() & all_ones(32)));
            return result;
        };
        Term term = terms.variable(32);
        model.set(term, (pick() + random() % 3 - 1) & all_ones(32));
        Term tests = terms.truth(true);
        for (int step = 0; step < 3; ++step) {
            tests = tests & less(term, pick(), true) & less(matching(term, -pick()), term, true);
            const Term constant = terms.constant(32, pick());
            const Real function = functions.at(random() % functions.size());
            term = function > Real::multiply ? apply(function, term, {})
                   : random() % 2 == 0       ? apply(function, term, constant)
                                             : apply(function, constant, term);
        }
        term = apply(seed % 2 == 0 ? Real::to_signed : Real::to_unsigned, term, {});
        INFO("seed ", seed);
        REQUIRE(model(real_facts(tests & equal(term, 7)).bounds) == 1);
    }
}

}  // namespace clprim::verify
