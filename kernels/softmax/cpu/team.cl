#pragma once
// A CPU's team is the lanes of one work-item's vectors. They lie along one row, or ACROSS the WIDTH
// rows that follow each other on the inner axis, and then have nothing to share.
#include "softmax/cpu/values.cl"
#include "softmax/layout.cl"

typedef char Exchange;

INLINE uint member_index(void) { return 0; }

INLINE Index team_index(Index group) { return group; }

INLINE Index row_of_team(const Layout* layout, Index team) {
    if (!ACROSS) return team;
    const Index teams = (layout->inner_count + WIDTH - 1) / WIDTH;
    return team / teams * layout->inner_count + team % teams * WIDTH;
}

INLINE Value team_largest(Value value, local Exchange* exchange) {
    return ACROSS ? value : (Value)largest_lane(value);
}

INLINE Value team_sum(Value value, local Exchange* exchange) {
    return ACROSS ? value : (Value)sum_of_lanes(value);
}
