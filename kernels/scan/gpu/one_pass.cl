// The scan in one pass, where a group may wait for one with a lower index. A group's stretch is one
// tile for each of its teams.
#include "scan/gpu/edge.cl"
#include "scan/gpu/look_back.cl"

// Speed follows from how many tiles the registers hold at once. So a whole tile gets code with no
// check in it, and the planner says which of its arrays move as vectors.
INLINE Share as_whole(Share share) {
    share.in_vectors = IN_VECTORS;
    share.out_vectors = OUT_VECTORS;
    share.whole_runs = share.inside = true;
    return share;
}

// The total of the teams before this one, given each team's own.
INLINE Partial join_teams(Partial own, Partial* total, local Partial* totals) {
    const uint team = item_index() / MEMBERS;
    if (member_index() == 0) ASSIGN_PARTIAL(totals[team], own);
    barrier(CLK_LOCAL_MEM_FENCE);
    Partial before = nothing();
    *total = totals[0];
    UNROLL for (uint other = 1; other < TEAMS; ++other) {
        if (other == team) before = *total;
        *total = join(*total, totals[other]);
    }
    return before;
}

KERNEL scan_in_one_pass(JOB_PARAMETERS, global Status* status, uint epoch) {
    local runs_storage storage;
    local Partial totals[TEAMS];
    local LookBack found;
    const Job job = JOB_FROM_PARAMETERS;
    Share share = find_share(&job, group_index());
    share.first += item_index() / MEMBERS * TILE;
    // The first group alone reads the carry and the last waits for it, so that the total may be the
    // same memory. A spare group acts as a row of one stretch, which tells nobody anything.
    const uint stretch = share.spare ? 0 : (uint)share.stretch;
    const bool last = share.spare || share.stretch == job.stretches - 1;
    const bool leads = !share.spare && item_index() == 0;

    Tile tile;
    const bool whole = has_whole_tile(share, share.first);
    const Runs own =
        whole ? load_tile(&job, as_whole(share), share.first, &tile) : sum_edge(&job, share);
    Partial tile_sum, sum;
    const Runs before = scan_tile(own, &tile_sum, &storage);
    const Partial teams = join_teams(tile_sum, &sum, totals);
    Partial start = nothing();
    if (stretch == 0 && leads) start = row_start(&job, share.row);
    const Index row_index = share.spare ? 0 : share.row.outer * job.inner + share.row.inner;
    const Partial prefix = look_back(status + row_index * job.stretches * STATUS_SPACING, epoch,
                                     stretch, last, start, sum, &found);
    if (whole) {
        store_tile(&job, as_whole(share), share.first, &tile, before, join(prefix, teams));
    } else {
        store_edge(&job, share, before.of[0], join(prefix, teams));
    }
    if (last && leads) write_total(&job, share.row, join(prefix, sum));
}
