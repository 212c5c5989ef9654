// Collectives in OpenCL C 1.1, and the portable twin of every other dialect. A team is cut into
// runs. One work-item folds each run, then every member folds its team's runs: two barriers.

#define TEAM_RUN (TEAM_SIZE <= 8 ? TEAM_SIZE : TEAM_SIZE <= 64 ? 8 : TEAM_SIZE <= 256 ? 16 : 32)
#define TEAM_RUNS (TEAM_SIZE / TEAM_RUN)

// After a call's last barrier a work-item reads only `runs` and its own place in `values`. The next
// call writes nothing else before its first barrier, so none is needed between calls.
typedef struct {
    TEAM_VALUE values[GROUP_SIZE / TEAM_RUN][TEAM_RUN + 1];  // padded, so runs differ in bank
    TEAM_VALUE runs[GROUP_SIZE / TEAM_RUN];
} TEAM(storage);

INLINE void TEAM(share)(TEAM_VALUE value, local TEAM(storage) * storage) {
    storage->values[item_index() / TEAM_RUN][item_index() % TEAM_RUN] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE TEAM_VALUE TEAM(reduce)(TEAM_VALUE value, local TEAM(storage) * storage) {
    if (TEAM_SIZE == 1) return value;
    const uint item = item_index();
    TEAM(share)(value, storage);
    if (item < GROUP_SIZE / TEAM_RUN) {
        TEAM_VALUE run = storage->values[item][0];
        for (uint place = 1; place < TEAM_RUN; ++place) {
            run = TEAM_COMBINE(run, storage->values[item][place]);
        }
        storage->runs[item] = run;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint first = item / TEAM_SIZE * TEAM_RUNS;
    TEAM_VALUE total = storage->runs[first];
    for (uint run = 1; run < TEAM_RUNS; ++run)
        total = TEAM_COMBINE(total, storage->runs[first + run]);
    return total;
}

INLINE TEAM_VALUE TEAM(scan)(TEAM_VALUE value, TEAM_VALUE* total, local TEAM(storage) * storage) {
    if (TEAM_SIZE == 1) {
        *total = value;
        return TEAM_IDENTITY;
    }
    const uint item = item_index();
    TEAM(share)(value, storage);
    if (item < GROUP_SIZE / TEAM_RUN) {
        TEAM_VALUE run = TEAM_IDENTITY;
        for (uint place = 0; place < TEAM_RUN; ++place) {
            const TEAM_VALUE next = storage->values[item][place];
            storage->values[item][place] = run;
            run = TEAM_COMBINE(run, next);
        }
        storage->runs[item] = run;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint first = item / TEAM_SIZE * TEAM_RUNS;
    TEAM_VALUE before = TEAM_IDENTITY;
    TEAM_VALUE all = storage->runs[first];
    for (uint run = 1; run < TEAM_RUNS; ++run) {
        if (first + run == item / TEAM_RUN) before = all;
        all = TEAM_COMBINE(all, storage->runs[first + run]);
    }
    *total = all;
    return TEAM_COMBINE(before, storage->values[item / TEAM_RUN][item % TEAM_RUN]);
}

INLINE TEAM_VALUE TEAM(broadcast)(TEAM_VALUE value, uint member, local TEAM(storage) * storage) {
    if (TEAM_SIZE == 1) return value;
    const uint source = item_index() / TEAM_SIZE * TEAM_SIZE + member;
    TEAM(share)(value, storage);
    const TEAM_VALUE result = storage->values[source / TEAM_RUN][source % TEAM_RUN];
    barrier(CLK_LOCAL_MEM_FENCE);
    return result;
}

#undef TEAM_RUN
#undef TEAM_RUNS
