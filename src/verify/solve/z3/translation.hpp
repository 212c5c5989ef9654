#pragma once

// Only this folder knows Z3.

#include <z3++.h>

#include "verify/solve/solver.hpp"

namespace clprim::verify {

/// Hands a condition to a Z3 solver. A term of width 1 becomes a Boolean.
class Translation {
public:
    explicit Translation(z3::solver& solver) : context_(solver.ctx()), solver_(solver) {}
    Translation(const Translation&) = delete;
    Translation& operator=(const Translation&) = delete;
    virtual ~Translation() = default;

    /// The model is the solver's; whether it fits the terms is for the caller to check.
    Answer solve(Term condition, std::uint64_t steps, double seconds);

protected:
    virtual void declare(Term unknown) = 0;
    /// Its operands have been translated.
    virtual void translate(Term term) = 0;
    virtual z3::expr truth(Term term) = 0;
    /// Unsigned.
    virtual z3::expr number(Term term) = 0;

    /// The Boolean for a constant, and, or, or xor of width 1.
    std::optional<z3::expr> logic(Term term);

    z3::context& context_;
    z3::solver& solver_;
};

/// Exact.
std::unique_ptr<Translation> as_bit_vectors(z3::solver& solver);
/// Far quicker on sums and comparisons of wide numbers. What is not linear becomes unknown, so a
/// model may be spurious.
std::unique_ptr<Translation> as_integers(z3::solver& solver);

}  // namespace clprim::verify
