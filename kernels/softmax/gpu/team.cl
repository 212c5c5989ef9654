#pragma once
// MEMBERS work-items share a row. Neighbouring work-items take neighbours in memory: members of one
// team where rows lie along it, and one member of each team where they lie ACROSS.
#include "softmax/gpu/values.cl"
#include "softmax/layout.cl"

#define TEAMS (GROUP_SIZE / MEMBERS)

INLINE uint team_in_group(void) { return ACROSS ? item_index() % TEAMS : item_index() / MEMBERS; }

INLINE uint member_index(void) { return ACROSS ? item_index() / TEAMS : item_index() % MEMBERS; }

INLINE Index team_index(Index group) { return group * TEAMS + team_in_group(); }

INLINE Index row_of_team(const Layout* layout, Index team) { return team; }

#if ACROSS
typedef struct {
    Value values[MEMBERS][TEAMS];
} Exchange;

INLINE Value fold_column(Value value, bool summing, local Exchange* exchange) {
    if (MEMBERS == 1) return value;
    exchange->values[member_index()][team_in_group()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    Value all = exchange->values[0][team_in_group()];
    for (uint member = 1; member < MEMBERS; ++member) {
        const Value other = exchange->values[member][team_in_group()];
        all = summing ? plus(all, other) : larger(all, other);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return all;
}

INLINE Value team_largest(Value value, local Exchange* exchange) {
    return fold_column(value, false, exchange);
}

INLINE Value team_sum(Value value, local Exchange* exchange) {
    return fold_column(value, true, exchange);
}
#else
#define TEAM(name) largest_##name
#define TEAM_SIZE MEMBERS
#define TEAM_VALUE Value
#define TEAM_COMBINE larger
#define TEAM_IDENTITY (-INFINITY)
#include "common/team.cl"

#define TEAM(name) sum_##name
#define TEAM_SIZE MEMBERS
#define TEAM_VALUE Value
#define TEAM_COMBINE plus
#define TEAM_IDENTITY 0
#include "common/team.cl"

typedef struct {
    largest_storage largest;
    sum_storage sum;
} Exchange;

INLINE Value team_largest(Value value, local Exchange* exchange) {
    return largest_reduce(value, &exchange->largest);
}

INLINE Value team_sum(Value value, local Exchange* exchange) {
    return sum_reduce(value, &exchange->sum);
}
#endif
