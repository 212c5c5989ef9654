// proved: --local 32 --groups 4
// race: --local 32 --groups 4 -DNO_PAUSE
__kernel void propagate(__global int* labels) {
    __local int own[32];
    __local int changed;
    int t = get_local_id(0);
    own[t] = labels[get_global_id(0)];
    bool again;
    do {
        if (t == 0) changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        int least = min(own[t], own[(t + 1) % 32]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (least < own[t]) {
            own[t] = least;
            atomic_or(&changed, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        again = changed != 0;
#ifndef NO_PAUSE
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    } while (again);
    labels[get_global_id(0)] = own[t];
}
