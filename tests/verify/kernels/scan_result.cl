// proved: --local 64 --groups 1000 -DFIRST=d
// assertion: --local 64 --groups 1000 -DFIRST=d+1
__kernel void scan(__global const uint* in, __global uint* out) {
    __local uint run[64];
    uint t = get_local_id(0), base = get_group_id(0) * 64;
    run[t] = in[base + t];
    for (uint d = 1; d < 64; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = t >= FIRST ? run[t - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        run[t] += before;
    }
    out[base + t] = run[t];
    uint want = 0;
    for (uint i = 0; i <= t; ++i) want += in[base + i];
    __assert(out[base + t] == want);
}
