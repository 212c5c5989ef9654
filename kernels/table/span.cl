#pragma once
// A span is the SPAN neighbouring elements of a row that one work-item holds: whole pixels. Where
// PACKED is set, an aligned one moves in a single access.
#include "table/sum.cl"

typedef union {
    Pixel values[SPAN];
#if PACKED
    PixelPack pack;
#endif
} Pixels;

typedef struct {
    Sum values[SPAN];
} Span;

// A span on its way to or from memory. Arithmetic stays out of this union: it would become vector
// shuffles that Cayman's back end cannot select.
typedef union {
    Sum values[SPAN];
#if PACKED
    SumPack pack;
#endif
} StoredSpan;

INLINE StoredSpan stored(Span span) {
    StoredSpan result;
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        result.values[place] = sum_stored(span.values[place]);
    }
    return result;
}

INLINE Span restored(StoredSpan span) {
    Span result;
    UNROLL for (uint place = 0; place < SPAN; ++place) result.values[place] = span.values[place];
    return result;
}

INLINE Span empty_span(void) {
    Span span;
    UNROLL for (uint place = 0; place < SPAN; ++place) span.values[place] = NO_SUM;
    return span;
}

INLINE Span add_spans(Span a, Span b) {
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        a.values[place] = sum_add(a.values[place], b.values[place]);
    }
    return a;
}

INLINE Span terms_of(Pixels pixels) {
    Span terms;
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        const Sum value = sum_of_pixel(pixels.values[place]);
        terms.values[place] = SQUARED ? sum_square(value) : value;
    }
    return terms;
}

// Whether a span at this index moves in a single access.
INLINE bool is_packed(Index first) { return PACKED && first % SPAN == 0; }

INLINE Pixels load_packed(global const Pixel* first) {
    Pixels pixels;
#if PACKED
    pixels.pack = *(global const PixelPack*)first;
#endif
    return pixels;
}

INLINE void store_packed(Span span, global Sum* first) {
#if PACKED
    *(global SumPack*)first = stored(span).pack;
#endif
}

// The span from column `x` of a row that has elements only from `begin` to `end`; `first` is the
// index that column `x` has or would have.
INLINE Pixels load_pixels(global const Pixel* image, Index first, uint x, uint begin, uint end) {
    Pixels pixels;
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        const bool inside = x + place >= begin && x + place < end;
        pixels.values[place] = inside ? image[first + place] : (Pixel)0;
    }
    return pixels;
}

INLINE Span load_span(global const Sum* sums, Index first, uint x, uint end) {
    Span span;
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        span.values[place] = x + place < end ? sum_loaded(sums[first + place]) : NO_SUM;
    }
    return span;
}

INLINE void store_span(Span span, global Sum* table, Index first, uint x, uint end) {
    if (x + SPAN <= end && is_packed(first)) {
        store_packed(span, table + first);
        return;
    }
    UNROLL for (uint place = 0; place < SPAN; ++place) {
        if (x + place < end) table[first + place] = sum_stored(span.values[place]);
    }
}
