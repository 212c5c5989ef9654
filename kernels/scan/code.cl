#pragma once
// The caller's `load`, `store` and `emit`, or what happens without them.

#define CALLERS_ARGUMENTS ARRAYS(ARRAY_VARIABLE) SCALARS(SCALAR_VARIABLE)

INLINE Number load_value(const Job* scan_job, InNumber x, Index i) {
#if OWN_LOAD
    CALLERS_ARGUMENTS
    return (
#include "load"
    );
#else
    return WIDEN(x);
#endif
}

INLINE OutNumber store_value(const Job* scan_job, Number value, InNumber x, Index i) {
#if OWN_STORE
    CALLERS_ARGUMENTS
    return (
#include "store"
    );
#elif OWN_EMIT
    CALLERS_ARGUMENTS
    do {
#include "emit"
        ;
    } while (false);
    return value;
#else
    return value;
#endif
}
