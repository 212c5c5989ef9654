#pragma once
// Decoupled look-back (Merrill and Garland, 2016), with an order of joins that timing cannot
// change.
//
// A tile here is all that one group scans, and tiles form windows of WINDOW. A tile publishes its
// sum, except that a window's last publishes the window's sum, and then the prefix that includes
// the window. Sums are joined by a fixed tree within a window, and windows from left to right.
// Going on from whichever prefix is nearest therefore gives the bits that starting from the row's
// start would.
#include "scan/status.cl"

#define WINDOW 32
// A tile looks this many windows back, and waits for the prefix of the furthest.
#define REACH 8
// A tile's words have 128 bytes to themselves: the sum first, the prefix from the middle on.
#define STATUS_SPACING 16
#define PREFIX_WORD 8

#define TEAM(name) window_##name
#define TEAM_SIZE WINDOW
#define TEAM_VALUE Partial
#define TEAM_COMBINE join
#define TEAM_IDENTITY nothing()
#include "common/team.cl"

typedef struct {
    window_storage storage;
    Partial windows[REACH];  // the nearest first
    uint is_prefix[REACH];
    Partial within;
} LookBack;

INLINE Partial await_tile(global Status* status, uint epoch) {
    Partial sum;
    while (!peek(status, epoch, &sum)) {
    }
    return sum;
}

INLINE void await_window(global Status* status, uint epoch, bool needs_prefix, uint back,
                         local LookBack* found) {
    Partial sum, prefix;
    bool has_sum, has_prefix;
    do {
        has_sum = peek(status, epoch, &sum);
        has_prefix = peek(status + PREFIX_WORD, epoch, &prefix);
    } while (!has_prefix && (needs_prefix || !has_sum));
    if (has_prefix) sum = prefix;
    found->windows[back] = sum;
    found->is_prefix[back] = has_prefix;
}

INLINE Partial join_windows(local const LookBack* found) {
    uint back = 0;
    while (!found->is_prefix[back]) ++back;
    Partial prefix = found->windows[back];
    while (back > 0) prefix = join(prefix, found->windows[--back]);
    return prefix;
}

// The total of all before this tile. The whole group calls it, with at least 2 * WINDOW work-items.
// `start` counts in work-item 0 of the row's first tile, and is nothing elsewhere.
INLINE Partial look_back(global Status* row, uint epoch, uint tile, bool last, Partial start,
                         Partial sum, local LookBack* found) {
    const uint item = item_index();
    const uint place = tile % WINDOW;
    const uint reach = min(tile / WINDOW, (uint)REACH);
    const bool closes = place == WINDOW - 1;
    const bool tells = item == 0 && !last;
    global Status* own = row + (Index)tile * STATUS_SPACING;
    global Status* window = own - place * STATUS_SPACING;

    if (tells && !closes) publish(own, epoch, join(start, sum));
    // One warp waits for tiles and another for windows. So a window's sum goes out whatever the
    // earlier windows do, and they form no chain.
    Partial earlier = start;
    if (item < place) earlier = await_tile(window + item * STATUS_SPACING, epoch);
    if (item >= WINDOW && item - WINDOW < reach) {
        const uint back = item - WINDOW;
        await_window(window - (back * WINDOW + 1) * STATUS_SPACING, epoch, back == reach - 1, back,
                     found);
    }
    const Partial within = window_reduce(earlier, &found->storage);
    if (tells && closes) publish(own, epoch, join(within, sum));
    if (item == 0) found->within = within;
    barrier(CLK_LOCAL_MEM_FENCE);

    Partial windows = nothing();
    if (reach > 0) windows = join_windows(found);
    if (tells && closes) publish(own + PREFIX_WORD, epoch, join(windows, join(within, sum)));
    return join(windows, found->within);
}
