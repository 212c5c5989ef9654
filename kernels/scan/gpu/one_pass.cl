// The scan in one pass, a group for each tile, where a group may wait for one with a lower index.
#include "scan/gpu/look_back.cl"
#include "scan/gpu/tile.cl"

KERNEL scan_in_one_pass(JOB_PARAMETERS, global Status* status, uint epoch) {
    local runs_storage storage;
    local LookBack found;
    const Job job = JOB_FROM_PARAMETERS;
    const Share share = find_share(&job);
    // The first tile alone reads the carry and the last waits for it, so that the total may be the
    // same memory. A spare group acts as a row of one tile, which tells nobody anything.
    const uint tile_index = share.spare ? 0 : (uint)share.stretch;
    const bool last = share.spare || share.stretch == job.stretches - 1;

    Tile tile;
    Partial sum;
    const Runs before = scan_tile(load_tile(&job, share, share.first, &tile), &sum, &storage);
    Partial start = nothing();
    if (tile_index == 0 && is_leader(share)) start = row_start(&job, share.row);
    const Index row_index = share.spare ? 0 : share.row.outer * job.inner + share.row.inner;
    const Partial prefix = look_back(status + row_index * job.stretches * STATUS_SPACING, epoch,
                                     tile_index, last, start, sum, &found);
    store_tile(&job, share, share.first, &tile, before, prefix);
    if (last && is_leader(share)) write_total(&job, share.row, join(prefix, sum));
}
