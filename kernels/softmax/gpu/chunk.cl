#pragma once
// A chunk is as much of a span as a team holds in registers. Members take its elements in turn, one
// at a time, or four at a time where the rows are aligned for that.
#include "softmax/gpu/team.cl"

#include "softmax/operation.cl"

#define CHUNK (MEMBERS * ITEMS)

// The two orders add up differently, so reproducible plans have only the first.
INLINE bool in_fours(const Layout* layout) { return FOURS ? layout->bulk != 0 : false; }

// This work-item's first element of the chunk at `position`.
INLINE Place own_start(const Layout* layout, const Span* span, uint position) {
    return span->start +
           (Index)(position + member_index() * (in_fours(layout) ? 4 : 1)) * row_step(layout);
}

// Fills `elements` and returns how many of them lie in the span; the others are hidden. Every load
// is issued before any is used.
INLINE uint load_chunk(INPUTS, const Layout* layout, const Span* span, uint position,
                       Element* elements) {
    const uint length = min(span->length - position, (uint)CHUNK);
    const uint later_members = MEMBERS - 1 - member_index();
    const uint count = in_fours(layout) ? (length / 4 + later_members) / MEMBERS * 4
                                        : (length + later_members) / MEMBERS;
    const Place start = own_start(layout, span, position);
    const Place turn = (Index)MEMBERS * row_step(layout);
    Stored firsts[ITEMS];
    Second seconds[ITEMS];
    if (in_fours(layout)) {
        UNROLL for (uint item = 0; item < ITEMS; item += 4) {
            Stored4 four = (Stored4)0;
            if (item < count) four = *(global const Stored4*)(first + start.x + item * MEMBERS);
            firsts[item] = four.x;
            firsts[item + 1] = four.y;
            firsts[item + 2] = four.z;
            firsts[item + 3] = four.w;
        }
    } else {
        UNROLL for (uint item = 0; item < ITEMS; ++item) {
            firsts[item] = item < count ? first[start.x + item * turn.x] : 0;
            if (HAS_SECOND) seconds[item] = item < count ? second[start.y + item * turn.y] : 0;
        }
    }
    UNROLL for (uint item = 0; item < ITEMS; ++item) {
        const Truth shown = (item < count) & (!CAUSAL || (Slack)(start.w + item * turn.w) >= 0);
        const Value other = HAS_SECOND ? FROM_SECOND(seconds[item]) : (Value)0;
        make_element(&elements[item], FROM_STORED(firsts[item]), other, shown, layout->scale);
    }
    return count;
}

// Writes the results of the `count` elements that were absorbed into `own`.
INLINE void store_chunk(global Stored* out, const Layout* layout, const Span* span, uint position,
                        const Element* elements, uint count, Summary own, Summary all) {
    const Value closed = closing(own, all);
    const Place start = own_start(layout, span, position);
    const Index turn = MEMBERS * row_step(layout).z;
    UNROLL for (uint item = 0; item < ITEMS; item += 4) {
        if (item >= count) continue;
        const Stored4 four =
            (Stored4)(TO_STORED(result_of(elements[item], all, closed, layout->scale)),
                      TO_STORED(result_of(elements[item + 1], all, closed, layout->scale)),
                      TO_STORED(result_of(elements[item + 2], all, closed, layout->scale)),
                      TO_STORED(result_of(elements[item + 3], all, closed, layout->scale)));
        global Stored* place = out + start.z + item * turn;
        if (in_fours(layout)) {
            *(global Stored4*)place = four;
        } else {
            place[0] = four.x;
            if (item + 1 < count) place[turn] = four.y;
            if (item + 2 < count) place[2 * turn] = four.z;
            if (item + 3 < count) place[3 * turn] = four.w;
        }
    }
}
