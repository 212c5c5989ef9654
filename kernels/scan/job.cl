#pragma once
// The arguments that every scan kernel takes, and access to one element of one row.
//
// There are outer x inner rows. A position counts along a row in the order of the scan: in reverse
// the planner points at the row's end and negates the step, which wraps. A long row is cut into
// stretches, and then has one more slot in `sums` than it has stretches: what it starts from, then
// each stretch's total.
#include "scan/partial.cl"

#define REVERSE 1u
#define EXCLUSIVE 2u
#define HAS_INITIAL 4u
#define HAS_CARRY 8u
#define HAS_TOTAL 16u
#define MARK_BEFORE 32u  // the mark at position -1 exists
#define STREAMING 64u    // the output is too large for the cache
#define PREFIXED 128u    // `sums` holds each stretch's prefix in place of its total
#define SHIFTED 256u     // tiles may start before the row

#if ADDRESS_BITS == 64
typedef ulong4 Index4;
#else
typedef uint4 Index4;
#endif

// In bytes; for the index that the caller's code sees, in elements.
typedef struct {
    Index first, outer, step, inner;
} Spacing;

// ARRAYS(DO) and SCALARS(DO) are DO(type, name) for each of the caller's arguments.
#define ARRAY_PARAMETER(type, name) , global type *given_##name, Index offset_##name
#define SCALAR_PARAMETER(type, name) , type given_##name
#define ARRAY_MEMBER(type, name) global type* given_##name;
#define SCALAR_MEMBER(type, name) type given_##name;
#define ARRAY_VALUE(type, name) , (global type*)((global uchar*)given_##name + offset_##name)
#define SCALAR_VALUE(type, name) , given_##name
#define ARRAY_VARIABLE(type, name) global type* const name = scan_job->given_##name;
#define SCALAR_VARIABLE(type, name) const type name = scan_job->given_##name;

typedef struct {
    global const uchar* in;
    global uchar* out;
    global const uchar* marks;
    global const uchar* carry;
    global uchar* total;
    Spacing in_at, out_at, marks_at, carry_at, total_at, index_at;
    Index outer, length, inner;
    Index stretch_length, stretches;
    uint options;
    Value initial;
    ARRAYS(ARRAY_MEMBER)
    SCALARS(SCALAR_MEMBER)
} Job;

#define JOB_PARAMETERS                                                                      \
    global const uchar *in, global uchar *out, global const uchar *marks,                   \
        global const uchar *carry, global uchar *total, Index4 in_at, Index4 out_at,        \
        Index4 marks_at, Index4 carry_at, Index4 total_at, Index4 index_at, Index4 extents, \
        Index stretches, uint options,                                                      \
        Value initial ARRAYS(ARRAY_PARAMETER) SCALARS(SCALAR_PARAMETER)

#define SPACING(vector) \
    { vector.x, vector.y, vector.z, vector.w }

#define JOB_FROM_PARAMETERS                                                                \
    {                                                                                      \
        in, out, marks, carry, total, SPACING(in_at), SPACING(out_at), SPACING(marks_at),  \
            SPACING(carry_at), SPACING(total_at), SPACING(index_at), extents.x, extents.y, \
            extents.z, extents.w, stretches, options,                                      \
            initial ARRAYS(ARRAY_VALUE) SCALARS(SCALAR_VALUE)                              \
    }

typedef struct {
    Index outer, inner;
} Row;

INLINE Row row_of(const Job* job, Index index) {
    const Row row = {index / job->inner, index % job->inner};
    return row;
}

INLINE bool has(const Job* job, uint option) { return (job->options & option) != 0; }

INLINE Index offset_of(Spacing spacing, Row row, Index position) {
    return spacing.first + row.outer * spacing.outer + row.inner * spacing.inner +
           position * spacing.step;
}

// Whether elements of `size` bytes follow each other without a gap.
INLINE bool is_contiguous(const Job* job, Spacing spacing, Index size) {
    return spacing.step == (has(job, REVERSE) ? 0 - size : size);
}

INLINE Index slot_of(const Job* job, Row row, Index slot) {
    return (row.outer * (job->stretches + 1) + slot) * job->inner + row.inner;
}

#include "scan/code.cl"

INLINE In read_element(const Job* job, Row row, Index position) {
    return *(global const In*)(job->in + offset_of(job->in_at, row, position));
}

INLINE void write_element(const Job* job, Row row, Index position, Out element) {
    if (!OWN_EMIT) *(global Out*)(job->out + offset_of(job->out_at, row, position)) = element;
}

INLINE Mark read_mark(const Job* job, Row row, Index position) {
    return *(global const Mark*)(job->marks + offset_of(job->marks_at, row, position));
}

INLINE bool marks_differ(Mark left, Mark right) {
#if MARK_IS_PAIR
    return left.x != right.x || left.y != right.y;
#else
    return left != right;
#endif
}

// A flag stands on a segment's first element in memory, which a reverse scan has just passed.
INLINE bool starts_segment(const Job* job, Row row, Index position) {
    if (!SEGMENTED) return false;
    const bool looks_back = BY_KEYS || has(job, REVERSE);
    if (looks_back && position == 0 && !has(job, MARK_BEFORE)) return false;
    const Mark mark = read_mark(job, row, position - (looks_back ? 1 : 0));
    return marks_differ(mark, BY_KEYS ? read_mark(job, row, position) : (Mark)(0));
}

// What a row or segment starts from.
INLINE Partial fresh_start(const Job* job) {
    if (has(job, HAS_INITIAL)) return partial_of(READ_VALUE(job->initial), false);
    return nothing();
}

INLINE Partial row_start(const Job* job, Row row) {
    if (!has(job, HAS_CARRY)) return fresh_start(job);
    const Value carry = *(global const Value*)(job->carry + offset_of(job->carry_at, row, 0));
    return partial_of(READ_VALUE(carry), false);
}

INLINE void write_total(const Job* job, Row row, Partial total) {
    if (!has(job, HAS_TOTAL)) return;
    *(global Value*)(job->total + offset_of(job->total_at, row, 0)) = WRITE_VALUE(value_of(total));
}

// The element at `position` as a term of the scan.
INLINE Partial term_of(const Job* job, Row row, Index position, In element) {
    const Value value = load_value(job, READ_IN(element), offset_of(job->index_at, row, position));
    const Partial term = partial_of(READ_VALUE(value), false);
    if (!starts_segment(job, row, position)) return term;
    return partial_of(value_of(join(fresh_start(job), term)), true);
}

// The result at `position`, from the totals before and after its term.
INLINE Out result_of(const Job* job, Row row, Index position, In element, Partial term,
                     Partial before, Partial after) {
    if (is_closed(term)) before = fresh_start(job);
    if (has(job, EXCLUSIVE)) after = before;
    const Index index = offset_of(job->index_at, row, position);
    return WRITE_OUT(store_value(job, value_of(after), READ_IN(element), index));
}

// Keeping the row's start in `sums` lets `total` be the same memory as `carry`.
INLINE void write_sum(const Job* job, Row row, Index stretch, Partial sum, global Partial* sums) {
    ASSIGN_PARTIAL(sums[slot_of(job, row, stretch + 1)], sum);
    if (stretch != 0) return;
    const Partial start = row_start(job, row);
    ASSIGN_PARTIAL(sums[slot_of(job, row, 0)], start);
}

INLINE Partial stretch_start(const Job* job, Row row, Index stretch, global const Partial* sums) {
    if (has(job, PREFIXED)) return sums[slot_of(job, row, stretch + 1)];
    if (!CUTS_ROWS || job->stretches == 1) return row_start(job, row);
    Partial start = sums[slot_of(job, row, 0)];
    for (Index slot = 1; slot <= stretch; ++slot) {
        start = join(start, sums[slot_of(job, row, slot)]);
    }
    return start;
}
