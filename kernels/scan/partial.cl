#pragma once
// A Partial is the total of some neighbouring elements, and `join` is associative on them.
#include "scan/value.cl"

#define SEGMENTED (BY_FLAGS || BY_KEYS)

#if SEGMENTED || OWN_COMBINE
// CLOSED: a segment starts among the elements, so nothing earlier counts. EMPTY keeps the caller's
// identity out of the caller's operator, so that one such as "keep the left operand" needs none.
#define EMPTY 0u
#define OPEN 1u
#define CLOSED 3u

// Only state[0] is used. The rest stands where padding would, since Mesa cannot keep a padded
// struct in registers, and then takes minutes to compile.
typedef struct {
    Value value;
    uint state[(__alignof__(Value) + 3) / 4];
} Partial;

INLINE Partial partial_of(Value value, bool closed) {
    const Partial partial = {value, {closed ? CLOSED : OPEN}};
    return partial;
}

INLINE Partial nothing(void) {
    const Partial partial = {identity_value(), {EMPTY}};
    return partial;
}

INLINE Value value_of(Partial partial) { return partial.value; }

INLINE bool is_closed(Partial partial) { return SEGMENTED && partial.state[0] == CLOSED; }

INLINE Partial join(Partial earlier, Partial later) {
    if (OWN_COMBINE && later.state[0] == EMPTY) return earlier;
    if (!is_closed(later) && !(OWN_COMBINE && earlier.state[0] == EMPTY)) {
        later.value = combine_values(earlier.value, later.value);
    }
    later.state[0] |= earlier.state[0];
    return later;
}

// Member by member where padding follows a narrow value, since that holds nothing defined.
#define ASSIGN_PARTIAL(place, partial) \
    (sizeof(Value) % 4 == 0            \
         ? (void)((place) = (partial)) \
         : (void)((place).value = (partial).value, (place).state[0] = (partial).state[0]))
#else
typedef Value Partial;

INLINE Partial partial_of(Value value, bool closed) { return value; }
INLINE Partial nothing(void) { return identity_value(); }
INLINE Value value_of(Partial partial) { return partial; }
INLINE bool is_closed(Partial partial) { return false; }
INLINE Partial join(Partial earlier, Partial later) { return combine_values(earlier, later); }

#define ASSIGN_PARTIAL(place, partial) ((place) = (partial))
#endif

// A total that grows from left to right. Where the operator rounds, what is recent is kept apart
// and settled every SETTLE_EVERY elements, so that few roundings happen at the size of the whole.
#define SETTLE_EVERY 256

typedef struct {
    Partial settled;
    Partial recent;
} Running;

INLINE Running running_from(Partial start) {
    Running running = {nothing(), nothing()};
    if (ROUNDS) {
        running.settled = start;
    } else {
        running.recent = start;
    }
    return running;
}

INLINE Partial so_far(Running running) {
    if (ROUNDS) return join(running.settled, running.recent);
    return running.recent;
}

// `done` counts the elements, those of `later` included.
INLINE void extend(Running* running, Partial later, Index done) {
    running->recent = join(running->recent, later);
    if (ROUNDS && done % SETTLE_EVERY == 0) *running = running_from(so_far(*running));
}
