// Rows that a team holds at once: one read and one write.
#include "softmax/chunk.cl"

KERNEL softmax_held(PARAMETERS) {
    local Exchange exchange;
    const Layout layout = LAYOUT;
    Span span;
    find_span(&span, &layout, row_of_team(&layout, team_index(group_index())), 0, CHUNK);
    Element elements[ITEMS];
    const uint count = load_chunk(first, second, &layout, &span, 0, elements);
    Summary own;
    absorb(&own, elements, count);
    Summary all = own;
    merge_team(&all, &exchange);
    store_chunk(out, &layout, &span, 0, elements, count, own, all);
}
