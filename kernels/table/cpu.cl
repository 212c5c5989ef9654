// Summed-area table for a CPU: one band of rows to a core.
//
//   sum_slices     sums the columns above the last band, in slices so that every core has some
//   finish_bands   works out the table row above its band, then adds the scan of each row to it
//
// That running row stays in cache, so the table is never read. Parameters are as in bands.cl.
#include "table/images.cl"
#include "table/step.cl"

#define SOURCE(image, y) \
    { pixels, ROW_OF(pixels, image, (y)-top) - left, left, (y) >= top ? width : 0 }

#define SUMMED_ROWS 4
#define FETCH_BYTES 1024

#if DOWNWARD
// The column sums of a whole step of SUMMED_ROWS rows.
INLINE Step sum_rows(Source source, Index x, Index row_stride) {
#if BYTES
    ushort16 sums = 0;
    UNROLL for (uint row = 0; row < SUMMED_ROWS; ++row) {
        sums += TO_SHORTS(load_whole(source, x + row * row_stride).all);
    }
    const Step total = {TO_SUMS(sums.lo), TO_SUMS(sums.hi)};
#else
    Step total = terms_of(load_whole(source, x));
    UNROLL for (uint row = 1; row < SUMMED_ROWS; ++row) {
        total = add_steps(total, terms_of(load_whole(source, x + row * row_stride)));
    }
#endif
    return total;
}

KERNEL sum_slices(IMAGES(const Pixel, pixels), uint top, uint left, uint width, uint images,
                  uint slices, uint slice_rows, global Step* sums) {
    const uint steps = (width + STEP - 1) / STEP;
    const uint image = (uint)group_index() / slices;
    if (image >= images) return;
    const uint first = (uint)group_index() % slices * slice_rows;
    sums += group_index() * steps;
    for (uint step = 0; step < steps; ++step) store_step(no_step(), sums + step);
    for (uint y = first; y < first + slice_rows; y += SUMMED_ROWS) {
        const Source source = SOURCE(image, y);
        const uint whole_end = source.end / STEP;
        SCALAR for (Index step = first_whole(source); step < whole_end; ++step) {
            const Step more = sum_rows(source, step * STEP, pixels_row_stride);
            store_step(add_steps(load_step(sums + step), more), sums + step);
        }
        const uint first_part = first_whole(source) ? 0 : whole_end;
        for (uint step = first_part; step < steps; step = max(step + 1, whole_end)) {
            SCALAR for (uint row = y; row < y + SUMMED_ROWS; ++row) {
                const Source part = SOURCE(image, row);
                const Step more = terms_of(load_part(part, step * STEP));
                store_step(add_steps(load_step(sums + step), more), sums + step);
            }
        }
    }
}
#endif

// Makes `row` the scan of `count` rows of column sums.
INLINE void start_row(global Step* row, uint steps, global const Step* sums, uint count) {
    Sum8 before = 0;
    for (uint step = 0; step < steps; ++step) {
        Step total = no_step();
        SCALAR for (uint slice = 0; slice < count; ++slice) {
            total = add_steps(total, load_step(sums + slice * steps + step));
        }
        store_step(continue_scan(scan_halves(total), &before), row + step);
    }
}

// Moves a step of the running row down; without `keep` it becomes the scan alone.
INLINE Step advance(global Step* running, Pixels pixels, bool keep, Sum8* before) {
    Step sums = continue_scan(scan_pixels(pixels), before);
    if (keep) sums = add_steps(sums, load_step(running));
    store_step(sums, running);
    return sums;
}

// A row of the table, and the steps of it that are stored as vectors.
typedef struct {
    global Sum* out;
    uint head;
    uint steps;
} Destination;

INLINE void copy_sums(global const Step* row, global Sum* out, uint first, uint last) {
    SCALAR for (uint x = first; x < last; ++x) out[x] = ((global const Sum*)row)[x];
}

INLINE void stream_step(global const Step* row, Destination to, Index step) {
    const Index x = to.head + step * STEP;
    const Step sums = load_step((global const Sum*)row + x);
    STREAM(sums.low, (global Sum8*)(to.out + x));
    STREAM(sums.high, (global Sum8*)(to.out + x) + 1);
}

// Adds the scan of an image row to the running row. Where the table fits in cache, `to` is that
// row's place. Where it `streams`, `to` is the place of the row before, whose steps go out just
// ahead of being overwritten. So the stores are whole cache lines, and yet the order of additions
// does not depend on the table's address.
INLINE void add_row(global Step* row, uint width, Source source, bool keep, bool streams,
                    Destination to) {
    const uint first = first_whole(source);
    const uint last = max(source.end / STEP, first);
    Sum8 before = 0;
    for (uint step = 0; step * STEP < width;) {
        if (step == first && first < last) {
            if (streams) {
                SCALAR for (Index whole = first; whole < last; ++whole) {
                    FETCH(source.pixels + (source.column_zero + whole * STEP), FETCH_BYTES);
                    if (whole < to.steps) stream_step(row, to, whole);
                    advance(row + whole, load_whole(source, whole * STEP), keep, &before);
                }
            } else {
                SCALAR for (Index whole = first; whole < last; ++whole) {
                    store_step(
                        advance(row + whole, load_whole(source, whole * STEP), keep, &before),
                        to.out + whole * STEP);
                }
            }
            step = last;
        } else {
            if (streams && step < to.steps) stream_step(row, to, step);
            const Step sums = advance(row + step, load_part(source, step * STEP), keep, &before);
            if (!streams && step < to.steps) store_step(sums, to.out + step * STEP);
            ++step;
        }
    }
}

// Each work-item has one of `rows`, and takes its share of the bands of all images.
KERNEL finish_bands(IMAGES(const Pixel, pixels), uint top, uint left, uint width, uint images,
                    uint bands, uint band_rows, global const Step* sums, uint height,
                    IMAGES(const Sum, above), uint has_above, IMAGES(Sum, table), uint band_slices,
                    uint share, uint streams, global Step* rows) {
    const uint steps = (width + STEP - 1) / STEP;
    global Step* row = rows + group_index() * steps;
    const uint first_task = (uint)group_index() * share;
    for (uint task = first_task; task < min(first_task + share, images * bands); ++task) {
        const uint image = task / bands;
        const uint band = task % bands;
        start_row(row, steps, sums + (Index)image * (bands - 1) * band_slices * steps,
                  band * band_slices);
        SCALAR for (uint x = 0; has_above && x < width; ++x) {
            ((global Sum*)row)[x] += above[ROW_OF(above, image, 0) + x];
        }
        Destination waiting = {table, 0, 0};
        for (uint y = band * band_rows; y < min((band + 1) * band_rows, height); ++y) {
            const Source source = SOURCE(image, y);
            global Sum* out = table + ROW_OF(table, image, y);
            const uint head = streams ? min(bytes_to_line(out) / (uint)sizeof(Sum), width) : 0;
            const Destination to = {out, head, (width - head) / STEP};
            const uint tail = head + to.steps * STEP;
            if (head > 0) FETCH(out, 0);
            if (tail < width) FETCH(out + tail, 0);
            if (!streams) waiting = to;
            add_row(row, width, source, DOWNWARD || y == 0, streams, waiting);
            copy_sums(row, out, 0, head);
            copy_sums(row, out, tail, width);
            waiting = to;
        }
        SCALAR for (uint step = 0; streams && step < waiting.steps; ++step) {
            stream_step(row, waiting, step);
        }
    }
}
