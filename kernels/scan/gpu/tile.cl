#pragma once
// A team scans a tile that it holds in registers. Each member has RUNS runs of RUN elements, and a
// run is one vector in memory, so neighbouring members touch neighbouring addresses:
//
//   | run 0 of members 0, 1, 2 ... | run 1 of members 0, 1, 2 ... | ...
//
// One collective serves all the runs. A team of one work-item walks down a column.
#include "scan/job.cl"

#define TEAMS (GROUP_SIZE / MEMBERS)
#define RUN_SPACING (MEMBERS * RUN)
#define TILE (RUNS * RUN_SPACING)
#define EACH_RUN UNROLL for (uint run = 0; run < RUNS; ++run)
#define EACH_PLACE UNROLL for (uint place = 0; place < RUN; ++place)

typedef struct {
    Partial of[RUNS];
} Runs;

INLINE Runs join_runs(Runs earlier, Runs later) {
    EACH_RUN { later.of[run] = join(earlier.of[run], later.of[run]); }
    return later;
}

INLINE Runs empty_runs(void) {
    Runs runs;
    EACH_RUN { runs.of[run] = nothing(); }
    return runs;
}

#define TEAM(name) runs_##name
#define TEAM_SIZE MEMBERS
#define TEAM_VALUE Runs
#define TEAM_COMBINE join_runs
#define TEAM_IDENTITY empty_runs()
#include "common/team.cl"

typedef union {
    IN_RUN_TYPE vector;
    In at[RUN];
} InRun;

typedef union {
    OUT_RUN_TYPE vector;
    Out at[RUN];
} OutRun;

// A team's part of the work. Tiles start `lead` positions early, so that runs are aligned in `out`.
// A position before the row's start wraps, and is then past its length like one after its end.
typedef struct {
    Row row;
    Index stretch;
    Index length;  // 0 for a spare team
    Index first;
    bool spare;
    bool in_vectors, out_vectors;
    bool whole_runs;  // no run lies partly outside the row
    uint inside;      // no position does; a word, since padding slows Mesa and the verifier
} Share;

typedef struct {
    In elements[RUNS][RUN];
    Partial terms[RUNS][RUN];
} Tile;

INLINE uint member_index(void) { return item_index() % MEMBERS; }

// How many elements of its aligned vector come before the row's first.
INLINE uint lead_of(const Job* job, Spacing spacing, Row row, uint size) {
    const uint place = (uint)offset_of(spacing, row, 0) / size % RUN;
    return has(job, REVERSE) ? RUN - 1 - place : place;
}

INLINE Index team_index(void) { return group_index() * TEAMS + item_index() / MEMBERS; }

// Of the stretches of all rows, the one with this `number`.
INLINE Share find_share(const Job* job, Index number) {
    const Index line = number / job->inner;
    Share share;
    share.row.inner = number - line * job->inner;
    share.row.outer = line / job->stretches;
    share.stretch = line - share.row.outer * job->stretches;
    share.spare = share.row.outer >= job->outer;
    share.length = share.spare ? 0 : job->length;

    const uint in_lead = lead_of(job, job->in_at, share.row, sizeof(In));
    const uint out_lead = lead_of(job, job->out_at, share.row, sizeof(Out));
    const uint lead = has(job, SHIFTED) ? out_lead : 0;
    share.first = share.stretch * job->stretch_length - lead;
    share.in_vectors = in_lead == lead && is_contiguous(job, job->in_at, sizeof(In));
    share.out_vectors = out_lead == lead && is_contiguous(job, job->out_at, sizeof(Out));
    share.whole_runs = lead == 0 && job->length % RUN == 0;
    share.inside = false;
    return share;
}

INLINE bool is_leader(Share share) { return !share.spare && member_index() == 0; }

INLINE Index position_of(Index first, uint run, uint place) {
    return first + member_index() * RUN + run * RUN_SPACING + place;
}

INLINE bool in_row(Share share, Index position) { return share.inside || position < share.length; }

INLINE bool has_whole_tile(Share share, Index first) {
    return first < share.length && share.length - first >= TILE;
}

INLINE bool has_whole_runs(Share share, Index first) {
    return RUN > 1 && (share.whole_runs || has_whole_tile(share, first));
}

// The position whose element is the first of its run in memory.
INLINE Index vector_position(const Job* job, Index first, uint run) {
    return position_of(first, run, has(job, REVERSE) ? RUN - 1 : 0);
}

// Every load is issued before any is used.
INLINE void read_tile(const Job* job, Share share, Index first, Tile* tile) {
    if (share.in_vectors && has_whole_runs(share, first)) {
        InRun loaded[RUNS];
        EACH_RUN {
            const Index position = vector_position(job, first, run);
            const InRun zero = {0};
            loaded[run] = zero;
            if (in_row(share, position)) {
                loaded[run].vector =
                    *(global const IN_RUN_TYPE*)(job->in +
                                                 offset_of(job->in_at, share.row, position));
            }
        }
        EACH_RUN EACH_PLACE {
            tile->elements[run][place] = loaded[run].at[place];
            if (has(job, REVERSE)) tile->elements[run][place] = loaded[run].at[RUN - 1 - place];
        }
    } else {
        EACH_RUN EACH_PLACE {
            const Index position = position_of(first, run, place);
            const InRun zero = {0};
            tile->elements[run][place] = zero.at[0];
            if (in_row(share, position)) {
                tile->elements[run][place] = read_element(job, share.row, position);
            }
        }
    }
}

// Returns the totals of this member's runs.
INLINE Runs load_tile(const Job* job, Share share, Index first, Tile* tile) {
    read_tile(job, share, first, tile);
    Runs own;
    EACH_RUN EACH_PLACE {
        const Index position = position_of(first, run, place);
        Partial term = nothing();
        if (in_row(share, position)) {
            term = term_of(job, share.row, position, tile->elements[run][place]);
        }
        tile->terms[run][place] = term;
        if (place > 0) term = join(own.of[run], term);
        own.of[run] = term;
    }
    return own;
}

INLINE Partial fold_runs(Runs runs) {
    Partial total = nothing();
    EACH_RUN { total = join(total, runs.of[run]); }
    return total;
}

// Returns what comes before each of this member's runs within the tile.
INLINE Runs scan_tile(Runs own, Partial* total, local runs_storage* storage) {
    Runs totals;
    Runs before = runs_scan(own, &totals, storage);
    *total = nothing();
    EACH_RUN {
        before.of[run] = join(*total, before.of[run]);
        *total = join(*total, totals.of[run]);
    }
    return before;
}

INLINE void write_run(const Job* job, Share share, Index first, uint run, const Out* results) {
    if (!OWN_EMIT && share.out_vectors && has_whole_runs(share, first)) {
        const Index position = vector_position(job, first, run);
        OutRun stored;
        EACH_PLACE {
            stored.at[place] = results[place];
            if (has(job, REVERSE)) stored.at[place] = results[RUN - 1 - place];
        }
        if (in_row(share, position)) {
            *(global OUT_RUN_TYPE*)(job->out + offset_of(job->out_at, share.row, position)) =
                stored.vector;
        }
    } else {
        EACH_PLACE {
            const Index position = position_of(first, run, place);
            if (in_row(share, position)) write_element(job, share.row, position, results[place]);
        }
    }
}

// `prefix` is the total of all that comes before the tile.
INLINE void store_tile(const Job* job, Share share, Index first, const Tile* tile, Runs before,
                       Partial prefix) {
    EACH_RUN {
        Out results[RUN];
        Partial within = before.of[run];
        Partial earlier = join(prefix, within);
        EACH_PLACE {
            const Index position = position_of(first, run, place);
            const Partial term = tile->terms[run][place];
            within = join(within, term);
            const Partial after = ROUNDS ? join(prefix, within) : join(earlier, term);
            // The caller's code may use the index, so it must not run outside the row.
            const OutRun zero = {0};
            results[place] = zero.at[0];
            if (!HAS_CODE || in_row(share, position)) {
                results[place] = result_of(job, share.row, position, tile->elements[run][place],
                                           term, earlier, after);
            }
            earlier = after;
        }
        write_run(job, share, first, run, results);
    }
}
