// Each is wrong in a way that a careless abstraction would prove right.
// race: --local 4 --groups 2 --kernel before_endless_loop
// race: --local 4 --groups 2 --kernel uninitialised
// race: --local 4 --groups 2 --kernel narrow_index
// race: --local 4 --groups 2 --kernel wrapped_product
// race: --local 4 --groups 2 --kernel mixed_widths
// race: --local 4 --groups 2 --kernel atomic_and_plain
// race: --local 4 --groups 2 --kernel rare_value
// race: --local 4 --groups 1 --kernel fence_is_no_barrier
// race: --local 4 --groups 1 --kernel skipped_barrier
// race: --local 4 --groups 1 --kernel late_barrier_skip
// race: --local 4 --groups 1 --kernel index_through_local
// race: --local 2,2 --groups 1,1 --kernel forgets_an_axis
// race: --local 64 --groups 100000 --kernel far_groups
// barrier: --local 4 --groups 1 --kernel two_barriers
// barrier: --local 4 --groups 1 --kernel trips_from_data
// barrier: --local 4 --groups 1 --kernel drifts_apart
// bounds: --local 4 --groups 1 --kernel private_overrun
// bounds: --local 4 --groups 1 --kernel before_the_start --buffer out=4
// assertion: --local 1 --groups 1 --kernel overflow
// assertion: --local 1 --groups 1 --kernel not_a_number
// assertion: --local 1 --groups 1 --kernel changed_in_loop
// assertion: --local 2 --groups 1 --kernel stale_own_value
#define ID get_global_id(0)
__kernel void before_endless_loop(__global int* out) {
    out[0] = ID;
    for (;;) {
    }
}
__kernel void uninitialised(__global int* out, int n) {
    int i;
    if (n > 0) i = ID;
    out[i] = 1;
}
__kernel void narrow_index(__global int* out) { out[(uchar)(ID * 64)] = 1; }
__kernel void wrapped_product(__global int* out, uint stride) {
    __requires(stride > 0);
    out[(uint)ID * stride] = 1;
}
__kernel void mixed_widths(__global int* out) { out[ID] = ((__global char*)out)[4 * ID + 4]; }
__kernel void atomic_and_plain(__global int* count, __global int* out) {
    atomic_inc(count);
    out[ID] = count[0];
}
__kernel void rare_value(__global const uint* in, __global int* out) {
    if (in[ID] * 2654435761u == 123456789u + ID) out[0] = 1;
}
__kernel void fence_is_no_barrier(__global int* out) {
    __local int tile[4];
    tile[ID] = 1;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[3 - ID];
}
__kernel void skipped_barrier(__global int* out, int n) {
    __local int tile[4];
    tile[ID] = 1;
    for (int i = 0; i < n; ++i) barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[3 - ID];
}
__kernel void late_barrier_skip(__global int* out, int n) {
    __local int tile[4];
    for (int i = 0; i < n; ++i) {
        tile[ID] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[ID] += tile[3 - ID];
        if (i != 777) barrier(CLK_LOCAL_MEM_FENCE);
    }
}
__kernel void index_through_local(__global int* out) {
    __local int places[4];
    places[ID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ID == 0) places[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[places[ID]] = 1;
}
__kernel void forgets_an_axis(__global int* out) { out[ID] = 1; }
__kernel void far_groups(__global int* out) { out[ID % 6000001] = 1; }
__kernel void two_barriers(void) {
    if (ID < 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
__kernel void trips_from_data(__global const int* trips) {
    int i = 0;
    do barrier(CLK_LOCAL_MEM_FENCE);
    while (++i < trips[ID]);
}
__kernel void drifts_apart(uint n) {
    for (uint i = 1; i < n; i = i * 3 + (i > 100 ? ID : 0)) barrier(CLK_LOCAL_MEM_FENCE);
}
__kernel void private_overrun(__global int* out) {
    int values[4];
    for (int i = 0; i <= 4; ++i) values[i] = i;
}
__kernel void before_the_start(__global int* out) { out[(int)ID - 1] = 0; }
__kernel void overflow(int x) { __assert(x + 1 > x); }
__kernel void not_a_number(float x) { __assert(x < 1 || x >= 1); }
__kernel void changed_in_loop(int n) {
    int values[2] = {0, 0};
    for (int i = 0; i < n; ++i)
        if (i == 99) values[i % 2] = 1;
    __assert(values[1] == 0);
}
__kernel void stale_own_value(__global int* data) {
    data[ID] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[ID ^ 1] = 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    __assert(data[ID] == 1);
}
