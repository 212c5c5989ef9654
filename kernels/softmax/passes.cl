#pragma once
// The two passes over a span of any length.
#include "softmax/chunk.cl"

// Merges this work-item's elements into `summary`.
INLINE void summarise_span(INPUTS, const Layout* layout, const Span* span, Summary* summary) {
    for (uint position = 0; position < span->length; position += CHUNK) {
        Element elements[ITEMS];
        const uint count = load_chunk(first, second, layout, span, position, elements);
        Summary own;
        absorb(&own, elements, count);
        merge(summary, own);
    }
}

// Given the summary of the whole row. A work-item writes only elements that it has just read.
INLINE void finish_span(INPUTS, global Stored* out, const Layout* layout, const Span* span,
                        Summary all) {
    for (uint position = 0; position < span->length; position += CHUNK) {
        Element elements[ITEMS];
        const uint count = load_chunk(first, second, layout, span, position, elements);
        Summary own;
        absorb(&own, elements, count);
        store_chunk(out, layout, span, position, elements, count, own, all);
    }
}
