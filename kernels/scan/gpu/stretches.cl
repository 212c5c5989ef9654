// The scan for any GPU. A team walks its stretch tile by tile. Where rows are cut, the stretches
// are summed first, and where there are many, a launch in between turns their sums into prefixes.
#include "scan/gpu/tile.cl"

KERNEL scan_stretches(JOB_PARAMETERS, global const Partial* sums) {
    local runs_storage storage;
    const Job job = JOB_FROM_PARAMETERS;
    const Share share = find_share(&job, team_index());
    Partial start = nothing();
    if (!share.spare) start = stretch_start(&job, share.row, share.stretch, sums);
    Running running = running_from(start);
    // Every member must have read the carry before the leader writes the total over it.
    if (MEMBERS > 1) barrier(CLK_GLOBAL_MEM_FENCE);
    Index done = 0;
    do {
        Tile tile;
        Partial sum;
        const Index first = share.first + done;
        const Runs before = scan_tile(load_tile(&job, share, first, &tile), &sum, &storage);
        store_tile(&job, share, first, &tile, before, so_far(running));
        done += TILE;
        extend(&running, sum, done);
    } while (done < job.stretch_length);
    if (is_leader(share) && share.stretch == job.stretches - 1 && !has(&job, PREFIXED)) {
        write_total(&job, share.row, so_far(running));
    }
}

#if CUTS_ROWS
KERNEL sum_stretches(JOB_PARAMETERS, global Partial* sums) {
    local runs_storage storage;
    const Job job = JOB_FROM_PARAMETERS;
    const Share share = find_share(&job, team_index());
    Running running = running_from(nothing());
    Index done = 0;
    do {
        Tile tile;
        const Runs own = load_tile(&job, share, share.first + done, &tile);
        done += TILE;
        extend(&running, ANY_ORDER ? fold_runs(own) : fold_runs(runs_reduce(own, &storage)), done);
    } while (done < job.stretch_length);
    Partial sum = so_far(running);
    if (ANY_ORDER) {
        Runs own = empty_runs();
        own.of[0] = sum;
        sum = runs_reduce(own, &storage).of[0];
    }
    if (is_leader(share)) write_sum(&job, share.row, share.stretch, sum, sums);
}

#define TEAM(name) sums_##name
#define TEAM_SIZE GROUP_SIZE
#define TEAM_VALUE Partial
#define TEAM_COMBINE join
#define TEAM_IDENTITY nothing()
#include "common/team.cl"

// A group for each row. Batches are joined from left to right and the total is the last such join,
// so a row that is scanned in pieces of whole batches has the same bits as one that is not.
KERNEL scan_sums(JOB_PARAMETERS, global Partial* sums) {
    local sums_storage storage;
    const Job job = JOB_FROM_PARAMETERS;
    const Row row = row_of(&job, group_index());
    const Index count = row.outer < job.outer ? job.stretches : 0;
    Partial earlier = nothing();
    if (count > 0) earlier = sums[slot_of(&job, row, 0)];
    Index batch = 0;
    do {
        const Index first = batch + item_index() * SUMS_PER_ITEM;
        const Index end = min(first + SUMS_PER_ITEM, count);
        Partial own = nothing();
        for (Index stretch = first; stretch < end; ++stretch) {
            own = join(own, sums[slot_of(&job, row, stretch + 1)]);
        }
        Partial sum;
        Partial within = sums_scan(own, &sum, &storage);
        for (Index stretch = first; stretch < end; ++stretch) {
            const Partial prefix = join(earlier, within);
            within = join(within, sums[slot_of(&job, row, stretch + 1)]);
            ASSIGN_PARTIAL(sums[slot_of(&job, row, stretch + 1)], prefix);
        }
        earlier = join(earlier, sum);
        batch += GROUP_SIZE * SUMS_PER_ITEM;
    } while (batch < job.stretches);
    if (count > 0 && item_index() == 0) write_total(&job, row, earlier);
}
#endif
