// Tries the engines in turn, cheapest first, until both goals are proved or a bug is replayed.

#include "verify/verify.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "verify/engine/run.hpp"
#include "verify/engine/trace.hpp"

namespace clprim::verify {
namespace {

std::vector<std::string> assumptions_of(const Program& program, bool relies_on_fences) {
    std::vector<std::string> assumptions = {
        "buffers are not null, and overlap only where the launch says so", "the global offset is 0",
        "signed arithmetic wraps", "termination is not checked"};
    std::set<Index> unsized;
    const auto add = [&](const char* what, const Instruction& instruction) {
        const Place& place = program.where(instruction).at(0);
        const std::string text = concat(what, place.file, ':', place.line);
        if (std::count(assumptions.begin(), assumptions.end(), text) == 0)
            assumptions.push_back(text);
    };
    for (const Block& block : program.blocks) {
        for (const Instruction& instruction : block.instructions) {
            if (instruction.action == Action::require) add("__requires holds at ", instruction);
            for (const Index index : instruction.objects) {
                const Object& object = program.objects[index];
                if (!object.size) unsized.insert(index);
                if (instruction.is_waived && object.is_shared())
                    add("races are waived at ", instruction);
            }
        }
    }
    std::string names;
    for (const Index index : unsized)
        names += concat(names.empty() ? "" : ", ", program.objects[index].name);
    if (!names.empty())
        assumptions.push_back("bounds are not checked, for want of a length, in " + names);
    if (relies_on_fences)
        assumptions.emplace_back("mem_fence acts as a device-wide release and acquire");
    return assumptions;
}

class Verification {
public:
    Verification(Program program, const Deadline& deadline)
        : program_(std::move(program)), deadline_(deadline), solver_(deadline) {
        goals_.assertions = program_.has(Action::check);
    }

    Result run(std::uint64_t steps) {
        try {
            apply_preconditions(program_, solver_, deadline_);
            search(steps);
        } catch (const Undecided& reason) {
            safety_doubt_ = reason;
        } catch (const OutOfTime&) {
            Finding finding = out_of_time();
            if (const auto& doubt = goals_.safety ? safety_doubt_ : assertion_doubt_) {
                finding = unknown({concat(finding.message, "; ", doubt->reason), doubt->location});
            }
            return {program_.name, finding};
        }
        if (bug_) return {program_.name, *bug_};
        if (!is_settled()) {
            return {program_.name, unknown(goals_.safety ? *safety_doubt_ : *assertion_doubt_)};
        }
        return {program_.name, {Verdict::proved}, assumptions_of(program_, relies_on_fences_)};
    }

private:
    [[nodiscard]] bool is_settled() const { return bug_ || (!goals_.safety && !goals_.assertions); }

    /// The first reason given for a doubt is kept, if `explains`.
    template <typename Engine>
    Attempt attempt(bool explains, Engine engine) {
        Attempt made;
        if (is_settled()) return made;
        try {
            Session session(program_, solver_, deadline_);
            made = engine(session);
        } catch (const Undecided& reason) {
            made.give_up(reason);
        }
        bug_ = made.bug;
        if (goals_.safety && !made.safety) relies_on_fences_ = made.relies_on_fences;
        goals_ = {goals_.safety && made.safety, goals_.assertions && made.assertions};
        if (made.safety && (explains || !safety_doubt_)) safety_doubt_ = made.safety;
        if (made.assertions && (explains || !assertion_doubt_)) assertion_doubt_ = made.assertions;
        return made;
    }

    Attempt run_whole_launch(std::uint64_t steps) {
        Attempt made = attempt(
            false, [&](Session&) { return run_on_unknown_data(program_, steps, deadline_); });
        sample(made.suspect_groups, false);
        return made;
    }

    void sample(const std::vector<std::uint64_t>& groups, bool thorough) {
        attempt(false, [&](Session& session) {
            Attempt made{try_samples(session, groups, thorough)};
            made.give_up({});
            return made;
        });
    }

    void two_items(bool explains, const Trace::Options& options) {
        attempt(explains,
                [&](Session& session) { return prove_with_two_items(session, goals_, options); });
    }

    void search(std::uint64_t steps) {
        const bool is_long = run_whole_launch(steps).ran_out_of_steps;
        bool is_first = true;
        do {
            const auto all_items = [&](Session& session) {
                return prove_with_all_items(session, goals_);
            };
            if (!goals_.safety) attempt(false, all_items);
            two_items(true, {});
            if (is_first) sample({}, true);
            if (is_first && is_long) run_whole_launch(100 * steps);
            two_items(false,
                      {.decided_iterations = 256, .open_iterations = 2, .summarises = false});
            attempt(false, all_items);
            two_items(false,
                      {.decided_iterations = 256, .open_iterations = 12, .summarises = false});
            is_first = false;
        } while (!is_settled() && solver_.try_harder());
    }

    Program program_;
    const Deadline& deadline_;
    Solver solver_;
    Goals goals_;
    std::optional<Finding> bug_;
    std::optional<Undecided> safety_doubt_;
    std::optional<Undecided> assertion_doubt_;
    bool relies_on_fences_ = false;
};

}  // namespace

Finding unknown(const Undecided& reason) {
    return {Verdict::unknown, reason.reason, reason.location};
}

Finding out_of_time() { return unknown({"the time ran out"}); }

std::optional<Finding> check_for_stubs(const Program& program, Launch launch,
                                       const Deadline& deadline) {
    for (Binding& binding : launch.bindings) binding = {};
    const Program bound = bind(program, launch);
    if (program.stub) return program.stub;
    try {
        Solver solver(deadline);
        Session session(bound, solver, deadline);
        return find_stub(session);
    } catch (const Undecided& reason) {
        return unknown(reason);
    } catch (const OutOfTime&) {
        return out_of_time();
    }
}

Result check_launch(const Program& program, const Launch& launch, const Deadline& deadline,
                    std::uint64_t steps) {
    return Verification(bind(program, launch), deadline).run(steps);
}

Result with_stub(const Result& result, const std::optional<Finding>& stub) {
    const bool prevails =
        stub && stub->verdict == Verdict::unknown && result.finding.verdict != Verdict::proved;
    return stub && !prevails ? Result{result.kernel, *stub} : result;
}

Result verify(Module& module, const std::string& kernel, const Launch& launch,
              const Deadline& deadline) {
    try {
        const Program& program = module.lower(kernel);
        const std::optional<Finding> stub = check_for_stubs(program, launch, deadline);
        if (stub && stub->verdict == Verdict::stub) return {kernel, *stub};
        return with_stub(check_launch(program, launch, deadline), stub);
    } catch (const Undecided& reason) {
        return {kernel, unknown(reason)};
    }
}

}  // namespace clprim::verify
