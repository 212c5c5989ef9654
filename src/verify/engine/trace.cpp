#include "verify/engine/trace.hpp"

#include <algorithm>

namespace clprim::verify {

Trace::Trace(Session& session, const Options& options)
    : SymbolicMachine(session, 1),
      options_(options),
      item_(terms_.constant(64, 0)),
      writes_(program_.objects.size()) {
    be_any_group();
    for (std::size_t axis = 3; axis-- > 0;) {
        const Bits count = program_.shape.local[axis];
        const Term id = terms_.variable(program_.address_bits, Scope::item, {0, count - 1});
        set_all(program_.local_id[axis], id);
        item_ = item_ * count + resize(id, 64);
    }
    for (Index block = 0; block < program_.blocks.size(); ++block) {
        if (!program_.has(Action::barrier, block, block + 1)) continue;
        const std::size_t depth = std::count_if(
            program_.loops.begin(), program_.loops.end(),
            [&](const Loop& loop) { return loop.header <= block && block < loop.end; });
        barrier_depth_ = std::max(barrier_depth_, depth);
    }
    first_interval_ = terms_.tuple(std::vector(barrier_depth_ + 1, terms_.constant(64, 0)));
    intervals_.fill(first_interval_);
}

void Trace::run(Index end) { run_from_start(std::min<Index>(end, program_.blocks.size())); }

Substitution Trace::neighbour(const std::vector<Term>& iterations) {
    Substitution other(Scope::item);
    for (const Term iteration : iterations) other.set(iteration, iteration);
    return other;
}

Term Trace::interval_after(const Instruction& barrier) {
    const Bits number =
        barrier_numbers_.try_emplace(&barrier, barrier_numbers_.size() + 1).first->second;
    std::vector<Term> parts{terms_.constant(64, number)};
    parts.insert(parts.end(), rounds_.begin(), rounds_.end());
    parts.resize(barrier_depth_ + 1, terms_.constant(64, 0));
    return terms_.tuple(parts);
}

void Trace::pass(const Instruction& instruction) {
    Entry entry{{&instruction, guard(0), facts_}, iterations_, intervals_};
    if (instruction.action == Action::barrier) {
        entry.interval = interval_after(instruction);
        for (std::size_t space = 0; space < 2; ++space) {
            entry.before[space] = assuming(guard(0), intervals_[space]);
            if (!instruction.fences[space]) continue;
            intervals_[space] = choose(guard(0), entry.interval, intervals_[space]);
        }
    }
    log_.push_back(std::move(entry));
}

void Trace::record(Event& access, Lane /*lane*/) {
    const auto space = static_cast<std::size_t>(program_.objects[access.object].space);
    access.interval = assuming(access.guard, intervals_.at(space));
    log_.push_back({access, iterations_});
}

// Until the first race, a place holds one value for the whole group throughout an interval, except
// for the work-item that writes it.
Term Trace::load(const Event& access, Lane /*lane*/, Term offset, unsigned size) {
    const Object& object = program_.objects[access.object];
    if (object.is_shared() && (options_.seeks_stubs || !access.interval))
        return terms_.variable(size * 8);
    const auto before = [&](Term place, unsigned bytes) {
        if (!object.is_shared()) {
            return object.is_input
                       ? session_.initial(access.object, place, bytes)
                       : uninitialised(access.object, group_ * program_.shape.group_size() + item_,
                                       place, bytes);
        }
        const Term later = terms_.apply(session_.function("shared", access.object), bytes * 8,
                                        terms_.tuple(std::array{group_, place, access.interval}));
        if (!object.is_input) return later;
        return choose(equal(access.interval, first_interval_),
                      session_.initial(access.object, place, bytes), later);
    };
    const WriteLog& writes = writes_[access.object];
    spend(writes.size() / 16);
    return writes.read(session_, access.guard, access.interval, offset, size, before);
}

void Trace::store(const Event& access, Lane /*lane*/, Term offset, Term value) {
    writes_[access.object].add({access.guard, access.interval, offset, value});
}

void Trace::update(const Event& atomic, Lane lane) {
    store(atomic, lane, atomic.offset, terms_.variable(atomic.instruction->size * 8));
}

Trace::Snapshot Trace::save() const {
    Snapshot snapshot{state_, facts_, intervals_, log_.size(), suspicions_.size(), {}};
    for (const WriteLog& writes : writes_) snapshot.write_counts.push_back(writes.size());
    return snapshot;
}

void Trace::restore(const Snapshot& snapshot) {
    state_ = snapshot.state;
    facts_ = snapshot.facts;
    intervals_ = snapshot.intervals;
    log_.resize(snapshot.log_size);
    suspicions_.resize(snapshot.suspicion_count);
    for (std::size_t object = 0; object < writes_.size(); ++object) {
        writes_[object].cut_to(snapshot.write_counts[object]);
    }
}

Term Trace::iterate(const Loop& loop, Term round) {
    rounds_.push_back(round);
    run_iteration(loop);
    rounds_.pop_back();
    return waiting_at(loop.header).guards[0];
}

// True if no iteration is left. If not, the work-item still waits at the header.
bool Trace::unroll(const Loop& loop) {
    constexpr std::size_t entries_per_iteration = 8;
    const std::size_t log_limit = log_.size() + options_.decided_iterations * entries_per_iteration;
    unsigned open = 0;
    Term guard = waiting_at(loop.header).guards[0];
    for (Bits round = 0; round <= options_.decided_iterations && log_.size() <= log_limit;
         ++round) {
        const Term again = iterate(loop, terms_.constant(64, round));
        if (never(again)) return true;
        if (std::exchange(guard, again) == again) continue;
        if (!options_.summarises && session_.solver.refutes(facts_ & again)) {
            dismiss(waiting_at(loop.header));
            return true;
        }
        if (++open > options_.open_iterations) break;
    }
    return false;
}

void Trace::run_loop(const Loop& loop) {
    if (!options_.summarises) {
        if (unroll(loop)) return;
        const Term again = waiting_at(loop.header).guards[0];
        suspect(again, Verdict::unknown, "this loop may run too long to unroll", loop.location);
        facts_ = facts_ & ~again;
        dismiss(waiting_at(loop.header));
        return;
    }
    if (!summarised_.contains(loop.header)) {
        const Snapshot start = save();
        if (unroll(loop)) return;
        restore(start);
        summarised_.insert(loop.header);
    }
    summarise(loop);
}

}  // namespace clprim::verify
