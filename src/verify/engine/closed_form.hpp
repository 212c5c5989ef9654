#pragma once

#include <functional>

#include "verify/solve/terms.hpp"

namespace clprim::verify {

/// A variable that a loop carries from one iteration to the next.
struct Carried {
    Term initial;
    Term head;  ///< Stands for its value at the start of some iteration.
    Term next;  ///< Its value at the start of the following one, in terms of the heads.
    /// Its value in iteration k, if it has a closed form.
    std::function<Term(Term)> at;
    Term step;       ///< If it is `initial + k * step`.
    Bits shift = 0;  ///< If it is `initial << k * shift`.
};

/// Fills in the closed forms that follow from the shape of `next`. Variables from `first_inside`
/// on belong to the loop.
void find_closed_forms(std::vector<Carried>& variables, std::uint32_t first_inside);

/// A possible invariant. It holds in iteration 0.
struct Candidate {
    Term before;      ///< As it reads in iteration k - 1.
    Term obligation;  ///< What must then follow.
    Term after;       ///< As it reads in iteration k.
};

/// What may be true of a variable whose value goes from `previous` to `next` in iteration k - 1.
std::vector<Candidate> guess_invariants(const Carried& variable, Term previous, Term next, Term k);

/// An index that moves by no formula may stay near a limit that one of the loop's `tests` names.
std::vector<Candidate> guess_bounds(const Carried& variable, Term previous, Term next, Term k,
                                    const std::vector<Term>& tests);

}  // namespace clprim::verify
