#pragma once
// A tile that lies partly outside its row, read twice so that it takes no registers. Each member
// has neighbouring positions, which count as its first run.
#include "scan/gpu/tile.cl"

#define EACH_EDGE_PLACE _Pragma("unroll 4") for (uint place = 0; place < RUNS * RUN; ++place)

INLINE Index edge_position(Share share, uint place) {
    return share.first + member_index() * (RUNS * RUN) + place;
}

INLINE Runs sum_edge(const Job* job, Share share) {
    Runs own = empty_runs();
    EACH_EDGE_PLACE {
        const Index position = edge_position(share, place);
        if (!in_row(share, position)) continue;
        const In element = read_element(job, share.row, position);
        own.of[0] = join(own.of[0], term_of(job, share.row, position, element));
    }
    return own;
}

// `prefix` comes before the tile, and `within` before this member's part of it.
INLINE void store_edge(const Job* job, Share share, Partial within, Partial prefix) {
    EACH_EDGE_PLACE {
        const Index position = edge_position(share, place);
        if (!in_row(share, position)) continue;
        const In element = read_element(job, share.row, position);
        const Partial term = term_of(job, share.row, position, element);
        const Partial before = join(prefix, within);
        within = join(within, term);
        const Partial after = join(prefix, within);
        write_element(job, share.row, position,
                      result_of(job, share.row, position, element, term, before, after));
    }
}
