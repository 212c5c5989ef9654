// Summed-area table for a GPU, with no transpose. The rows are cut into bands:
//
//   sum_bands      sums the columns of every band but the last
//   scan_bands     turns those into the column sums of all that is above each band
//   finish_bands   a group walks along one band, runs the column sums down it and scans each row
//
// `height` and `width` are the table's, and widths count elements. The image lies `top` rows and
// `left` elements into the table, after a margin of zeros. Without DOWNWARD the rows are only
// scanned, which is the classic method's pass.
#include "table/images.cl"
#include "table/span.cl"

#define EACH_ROW UNROLL for (uint row = 0; row < STEP_ROWS; ++row)

// The spans at `x` of STEP_ROWS rows from `y`; rows from `last` on are zeros. The choice is made
// once for all, since a load that has a branch of its own waits for the one before.
INLINE void load_step(IMAGES(const Pixel, pixels), uint top, uint left, uint width, uint image,
                      uint y, uint last, uint x, Pixels* rows) {
    const Index first = ROW_OF(pixels, image, y - top) + x - left;
    const bool inside = y >= top && y + STEP_ROWS <= last && x >= left && x + SPAN <= width;
    if (inside && is_packed(first | pixels_row_stride)) {
        EACH_ROW rows[row] = load_packed(pixels + first + row * pixels_row_stride);
    } else if (inside) {
        EACH_ROW rows[row] = load_pixels(pixels, first + row * pixels_row_stride, 0, 0, SPAN);
    } else {
        EACH_ROW {
            rows[row] = load_pixels(pixels, ROW_OF(pixels, image, y + row - top) + x - left, x,
                                    left, y + row >= top && y + row < last ? width : 0);
        }
    }
}

#define LOAD_STEP(y, last, rows)                                                              \
    load_step(pixels, pixels_first, pixels_image_stride, pixels_row_stride, top, left, width, \
              image, y, last, x, rows)

#if DOWNWARD
KERNEL sum_bands(IMAGES(const Pixel, pixels), uint top, uint left, uint width, uint images,
                 uint bands, uint band_rows, global StoredSpan* sums) {
    const uint spans = (width + SPAN - 1) / SPAN;
    const uint task = (uint)task_index();
    const uint band = task / spans % bands;
    const uint image = task / spans / bands;
    if (image >= images) return;
    const uint x = task % spans * SPAN;
    Span column = empty_span();
    for (uint y = band * band_rows; y < (band + 1) * band_rows; y += STEP_ROWS) {
        Pixels rows[STEP_ROWS];
        LOAD_STEP(y, y + STEP_ROWS, rows);
        EACH_ROW { column = add_spans(column, terms_of(rows[row])); }
    }
    sums[task] = stored(column);
}

// A group is SCAN_COLUMNS spans wide, and cuts the bands into as many runs as it has rows.
KERNEL scan_bands(global StoredSpan* sums, uint spans, uint images, uint bands) {
    local Span runs[GROUP_SIZE];
    const uint groups_across = (spans + SCAN_COLUMNS - 1) / SCAN_COLUMNS;
    const uint image = (uint)group_index() / groups_across;
    const uint column = item_index() % SCAN_COLUMNS;
    const uint span = (uint)group_index() % groups_across * SCAN_COLUMNS + column;
    const uint run_bands = (bands - 1) / (GROUP_SIZE / SCAN_COLUMNS) + 1;
    const uint first = item_index() / SCAN_COLUMNS * run_bands;
    const uint last = image < images && span < spans ? min(first + run_bands, bands) : 0;
    const uint origin = image * bands * spans + span;

    Span total = empty_span();
    for (uint band = first; band < last; ++band) {
        total = add_spans(total, restored(sums[origin + band * spans]));
    }
    runs[item_index()] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = empty_span();
    for (uint item = column; item < item_index(); item += SCAN_COLUMNS) {
        total = add_spans(total, runs[item]);
    }
    for (uint band = first; band < last; ++band) {
        total = add_spans(total, restored(sums[origin + band * spans]));
        sums[origin + band * spans] = stored(total);
    }
}
#endif

// One sum for each channel of each of the STEP_ROWS rows that are scanned together.
#define TOTALS (STEP_ROWS * CHANNELS)
typedef struct {
    Sum values[TOTALS];
} Totals;

INLINE Totals no_totals(void) {
    Totals totals;
    UNROLL for (uint place = 0; place < TOTALS; ++place) totals.values[place] = NO_SUM;
    return totals;
}

INLINE Totals add_totals(Totals a, Totals b) {
    UNROLL for (uint place = 0; place < TOTALS; ++place) {
        a.values[place] = sum_add(a.values[place], b.values[place]);
    }
    return a;
}

#define TEAM(name) rows_##name
#define TEAM_SIZE GROUP_SIZE
#define TEAM_VALUE Totals
#define TEAM_COMBINE add_totals
#define TEAM_IDENTITY no_totals()
#include "common/team.cl"

// The column sums one row further down.
INLINE Span descend(Span column, Pixels pixels) {
    return DOWNWARD ? add_spans(column, terms_of(pixels)) : terms_of(pixels);
}

INLINE Span scan_span(Span span) {
    UNROLL for (uint place = CHANNELS; place < SPAN; ++place) {
        span.values[place] = sum_add(span.values[place - CHANNELS], span.values[place]);
    }
    return span;
}

// The totals of all that is to the left of this work-item. `carried` has those of the earlier
// tiles, and only work-item 0 touches it.
INLINE Totals totals_before(Totals own, bool first_tile, local Totals* carried,
                            local rows_storage* storage) {
    const bool carries = item_index() == 0 && !first_tile;
    if (carries) own = add_totals(*carried, own);
    Totals all;
    Totals before = rows_scan(own, &all, storage);
    if (carries) before = *carried;
    if (item_index() == 0) *carried = all;
    return before;
}

#if STAGED
// Spans that are not aligned would each be stored in pieces, and every piece would cost a memory
// transaction. Through local memory, neighbouring work-items store neighbouring elements instead.
// `corner` and `columns` are those of the group's whole tile.
INLINE void store_step(const Span* spans, global Sum* table, Index corner, Index row_stride,
                       uint rows, uint columns, local StoredSpan staged[STEP_ROWS][GROUP_SIZE]) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROW staged[row][item_index()] = stored(spans[row]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROW UNROLL for (uint turn = 0; turn < SPAN; ++turn) {
        const uint x = turn * GROUP_SIZE + item_index();
        const Sum value = staged[row][x / SPAN].values[x % SPAN];
        if (row < rows && x < columns) table[corner + row * row_stride + x] = value;
    }
}
#else
INLINE void store_step(const Span* spans, global Sum* table, Index corner, Index row_stride,
                       uint rows, uint columns, local StoredSpan staged[1][1]) {
    const uint x = item_index() * SPAN;
    if (rows >= STEP_ROWS && x + SPAN <= columns && is_packed(corner | row_stride)) {
        EACH_ROW store_packed(spans[row], table + corner + row * row_stride + x);
    } else {
        EACH_ROW {
            store_span(spans[row], table, corner + row * row_stride + x, x,
                       row < rows ? columns : 0);
        }
    }
}
#endif

KERNEL finish_bands(IMAGES(const Pixel, pixels), uint top, uint left, uint width, uint images,
                    uint bands, uint band_rows, global const StoredSpan* sums, uint height,
                    IMAGES(const Sum, above), uint has_above, IMAGES(Sum, table)) {
    local rows_storage storage;
    local StoredSpan staged[STAGED ? STEP_ROWS : 1][STAGED ? GROUP_SIZE : 1];
    local Totals carried[MAX_BAND_ROWS / STEP_ROWS];
    const uint image = (uint)group_index() / bands;
    const uint band = (uint)group_index() % bands;
    const uint first = band * band_rows;
    const uint last = min(first + band_rows, height);
    const uint spans = image < images ? (width + SPAN - 1) / SPAN : 0;

    for (uint tile = 0; tile < spans; tile += GROUP_SIZE) {
        const uint span = tile + item_index();
        const uint x = span * SPAN;
        const Span base = load_span(above, ROW_OF(above, image, 0) + x, x, has_above ? width : 0);
        Span column = empty_span();
        if (DOWNWARD && band > 0 && span < spans) {
            column = restored(sums[(image * (bands - 1) + band - 1) * spans + span]);
        }
        // No band is empty. pocl 5 miscompiles this loop if it may be skipped.
        uint y = first;
        do {
            Pixels rows[STEP_ROWS];
            LOAD_STEP(y, last, rows);
            Span scanned[STEP_ROWS];
            Totals own;
            EACH_ROW {
                column = descend(column, rows[row]);
                scanned[row] = scan_span(column);
                UNROLL for (uint channel = 0; channel < CHANNELS; ++channel) {
                    own.values[row * CHANNELS + channel] =
                        scanned[row].values[SPAN - CHANNELS + channel];
                }
            }
            const Totals before =
                totals_before(own, tile == 0, &carried[(y - first) / STEP_ROWS], &storage);
            EACH_ROW {
                UNROLL for (uint place = 0; place < SPAN; ++place) {
                    scanned[row].values[place] =
                        sum_add(before.values[row * CHANNELS + place % CHANNELS],
                                scanned[row].values[place]);
                }
                if (DOWNWARD || y + row == 0) scanned[row] = add_spans(base, scanned[row]);
            }
            store_step(scanned, table, ROW_OF(table, image, y) + tile * SPAN, table_row_stride,
                       last - y, width - tile * SPAN, staged);
            y += STEP_ROWS;
        } while (y < last);
    }
}
