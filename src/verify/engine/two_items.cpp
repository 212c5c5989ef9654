#include "verify/engine/trace.hpp"

namespace clprim::verify {
namespace {

std::vector<Suspicion> divergent_barriers(const Trace& trace) {
    std::vector<Suspicion> suspicions;
    for (const Entry& entry : trace.log()) {
        if (entry.instruction->action != Action::barrier) continue;
        Substitution other = Trace::neighbour(entry.iterations);
        const Term differs = entry.guard & ~other(entry.guard);
        if (never(differs)) continue;
        suspicions.push_back(
            {differs & entry.facts & other(entry.facts) & ~equal(trace.item(), other(trace.item())),
             Verdict::barrier,
             "cannot prove that every work-item reaches this barrier",
             entry.instruction->location,
             {trace.group(), trace.group()}});
    }
    return suspicions;
}

/// The condition on which two accesses touch the same bytes, the second by another work-item.
Term collide(const Event& first, const Event& second, Substitution& other) {
    const Term overlaps = overlap(first.offset, first.instruction->size, other(second.offset),
                                  second.instruction->size);
    return never(overlaps) ? overlaps : first.happens() & other(second.happens()) & overlaps;
}

/// Within one group if `other` renames only what work-items do not share, else between two.
std::vector<Suspicion> races(const Trace& trace, Scope renamed, AtomicOrder& atomics) {
    constexpr std::size_t most_suspicions = 100'000;
    const Program& program = trace.session().program;
    const std::vector<Entry>& log = trace.log();
    const bool in_one_group = renamed == Scope::item;
    Substitution other(renamed);
    const Term id = in_one_group ? trace.item() : trace.group();
    const Term are_two = ~equal(id, other(id));
    std::vector<Suspicion> suspicions;
    for (std::size_t later = 0; later < log.size() && !never(are_two); ++later) {
        const Entry& second = log[later];
        if (!second.instruction->is_access()) continue;
        if (!in_one_group && program.objects[second.object].space != Space::global) continue;
        trace.session().deadline.check();
        for (std::size_t earlier = 0; earlier <= later; ++earlier) {
            const Entry& first = log[earlier];
            if (!first.instruction->is_access() || !can_conflict(program, first, second)) continue;
            Term meet = are_two;
            if (in_one_group) meet = meet & equal(first.interval, other(second.interval));
            if (!never(meet)) meet = meet & collide(first, second, other);
            if (never(meet)) continue;
            suspicions.push_back({meet & atomics.permits_race(earlier, later, other),
                                  Verdict::race,
                                  race_doubt(program, second, first),
                                  second.instruction->location,
                                  {trace.group(), other(trace.group())}});
        }
        if (suspicions.size() > most_suspicions) {
            throw Undecided{"too many accesses may meet", program.where(*second.instruction)};
        }
    }
    return suspicions;
}

}  // namespace

Attempt prove_with_two_items(Session& session, Goals goals, const Trace::Options& options) {
    Trace trace(session, options);
    trace.run();
    Attempt attempt;
    const auto settle_own = [&](Verdict about) {
        std::vector<Suspicion> chosen = trace.suspicions();
        std::erase_if(chosen, [&](const Suspicion& each) { return each.about != about; });
        session.settle(chosen, attempt);
    };
    settle_own(Verdict::unknown);
    // What follows a loop that was cut off has not all been seen.
    if (attempt.safety) attempt.assertions = attempt.safety;
    if (goals.safety) {
        AtomicOrder atomics(trace);
        session.settle(divergent_barriers(trace), attempt);
        settle_own(Verdict::bounds);
        for (const Scope renamed : {Scope::item, Scope::group}) {
            if (!attempt.bug) session.settle(races(trace, renamed, atomics), attempt);
        }
        attempt.relies_on_fences = atomics.relies_on_fences();
    }
    if (goals.assertions) settle_own(Verdict::assertion);
    return attempt;
}

}  // namespace clprim::verify
