#pragma once
// Writing out a finished row from `kept`, a vector at a time. Streamed vectors are aligned, so one
// may hold the end of a row and the start of the next; the two meet in `ends`.
#include "softmax/cpu/access.cl"

// The results at the ends of rows, a vector each: the last of the row before, then this row's first
// and last.
#define ENDS (3 * WIDTH)

typedef struct {
    // The row's whole vectors: `length` elements, from element `head` of the row on.
    global Stored* start;
    Index length;
    uint head;
    Real closed;
    // Whether the vector before `start` is still to be written, and how many elements after the
    // last.
    bool joined;
    uint waiting;
} Drain;

INLINE Stored16 kept_results(local const Real* kept, Real closed) {
    const Value values = vload16(0, kept);
    return TO_STORED(LOG ? values - closed : values * closed);
}

INLINE Stored16 take_results(const Drain* drain, local const Real* kept, Index position) {
    return kept_results(kept + drain->head + position, drain->closed);
}

INLINE void put_results(const Drain* drain, const Layout* layout, Stored16 results,
                        Index position) {
    if (layout->bulk != 0) {
        STREAM(results, (global Stored16*)(drain->start + position));
    } else {
        vstore16(results, 0, drain->start + position);
    }
}

INLINE void drain_vector(const Drain* drain, const Layout* layout, local const Real* kept,
                         Index position) {
    put_results(drain, layout, take_results(drain, kept, position), position);
}

// This comes a row late, since a load that spans two recent stores stalls.
INLINE void write_joint(const Drain* drain, const Stored* ends) {
    if (!drain->joined) return;
    STREAM(vload16(0, ends + drain->head), (global Stored16*)(drain->start - WIDTH));
}

INLINE void write_waiting(const Drain* drain, const Stored* ends) {
    for (uint index = 0; index < drain->waiting; ++index) {
        drain->start[drain->length + index] = ends[ENDS - drain->waiting + index];
    }
}

// Moves on to the row at `start`, and deals with its two ends.
INLINE void begin_drain(Drain* drain, global Stored* start, const Layout* layout,
                        local const Real* kept, Real closed, Stored* ends) {
    const uint head = layout->bulk != 0 ? elements_to_boundary(start) : 0;
    const uint tail = (uint)(layout->length - head) % WIDTH;
    write_joint(drain, ends);
    drain->joined = drain->waiting > 0 && drain->start + drain->length + drain->waiting == start;
    if (drain->joined) {
        vstore16(vload16(2, ends), 0, ends);
        vstore16(kept_results(kept, closed), 1, ends);
    } else {
        write_waiting(drain, ends);
        if (head > 0) scatter(kept_results(kept, closed), start, 1, head);
    }
    if (tail > 0) {
        const Stored16 last = kept_results(kept + layout->length - WIDTH, closed);
        vstore16(last, 2, ends);
        if (layout->bulk == 0) vstore16(last, 0, start + layout->length - WIDTH);
    }
    drain->start = start + head;
    drain->length = layout->length - head - tail;
    drain->head = head;
    drain->closed = closed;
    drain->waiting = layout->bulk != 0 ? tail : 0;
}
