// proved: --local 64 --groups 8 --buffer keys=1024
// race: --local 64 --groups 8 --kernel stage -DANY_GAP
__kernel void stage(__global float* keys, uint gap, uint run) {
#ifdef ANY_GAP
    __requires(gap > 0 && gap <= 512);
#else
    __requires(gap > 0 && gap <= 512 && (gap & (gap - 1)) == 0);
#endif
    uint i = get_global_id(0), low = 2 * i - (i & (gap - 1));
    float a = keys[low], b = keys[low + gap];
    if ((a > b) == ((low & run) == 0)) {
        keys[low] = b;
        keys[low + gap] = a;
    }
}

__kernel void in_group(__global uint* keys, uint count) {
    __requires(count <= 128);
    __local uint v[128];
    uint t = get_local_id(0), base = get_group_id(0) * 128;
    v[t] = keys[base + t];
    v[t + 64] = keys[base + t + 64];
    for (uint run = 2; run <= count; run <<= 1) {
        for (uint gap = run / 2; gap > 0; gap >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * t - (t & (gap - 1));
            uint a = v[low], b = v[low + gap];
            if ((a > b) == ((low & run) == 0)) v[low] = b, v[low + gap] = a;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[base + t] = v[t];
    keys[base + t + 64] = v[t + 64];
}
