// Rows that one team reads twice, the second time from the cache.
#include "softmax/passes.cl"

KERNEL softmax_swept(PARAMETERS) {
    local Exchange exchange;
    const Layout layout = LAYOUT;
    const Index row = row_of_team(&layout, team_index(group_index()));
    Span span;
    find_span(&span, &layout, row, 0, (uint)length);
    Summary all = EMPTY_SUMMARY;
    summarise_span(first, second, &layout, &span, &all);
    merge_team(&all, &exchange);
    finish_span(first, second, out, &layout, &span, all);
}
