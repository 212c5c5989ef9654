// Rows cut into segments, with a team for each. One launch summarises the segments; in the next
// every team merges its row's summaries for itself. There are about as few as the square root of
// the length, so that is cheap, and no group waits for another.
#include "softmax/passes.cl"

// `row_groups` groups cover one segment of every row. The rows may be part of longer ones, with
// `row_summaries` segments in all of which `first_summary` came before.
#define SEGMENTS \
    uint segment_length, uint segments, uint row_groups, uint first_summary, uint row_summaries

typedef struct {
    Span span;
    Index team;
    uint segment;
} Tile;

// Tiles are numbered in the order of memory.
INLINE void find_tile(Tile* found, const Layout* layout, uint tile, uint segment_length,
                      uint segments, uint row_groups) {
    found->segment = ACROSS ? tile / row_groups : tile % segments;
    found->team = team_index(ACROSS ? tile % row_groups : tile / segments);
    const Index row =
        tile < segments * row_groups ? row_of_team(layout, found->team) : layout->rows;
    find_span(&found->span, layout, row, (Index)found->segment * segment_length, segment_length);
}

KERNEL softmax_summarise(PARAMETERS, global Summary* summaries, SEGMENTS) {
    local Exchange exchange;
    const Layout layout = LAYOUT;
    Tile tile;
    find_tile(&tile, &layout, (uint)group_index(), segment_length, segments, row_groups);
    Summary summary = EMPTY_SUMMARY;
    summarise_span(first, second, &layout, &tile.span, &summary);
    // The lanes of a single member stay apart until the end.
    if (MEMBERS > 1) merge_team(&summary, &exchange);
    if (tile.span.length > 0 && member_index() == 0) {
        summaries[tile.team * row_summaries + first_summary + tile.segment] = summary;
    }
}

KERNEL softmax_finish(PARAMETERS, global const Summary* summaries, SEGMENTS) {
    local Exchange exchange;
    const Layout layout = LAYOUT;
    // A GPU goes backwards, to start with what is still in its cache.
    const uint group = (uint)group_index();
    const uint number = GROUP_SIZE > 1 ? segments * row_groups - 1 - group : group;
    Tile tile;
    find_tile(&tile, &layout, number, segment_length, segments, row_groups);
    const uint count = tile.span.length > 0 ? row_summaries : 0;
    Summary all = EMPTY_SUMMARY;
    for (uint index = member_index(); index < count; index += MEMBERS) {
        merge(&all, summaries[tile.team * row_summaries + index]);
    }
    merge_team(&all, &exchange);
    finish_span(first, second, out, &layout, &tile.span, all);
}
