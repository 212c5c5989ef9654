// proved: --local 64 --groups 8
// race: --local 64 --groups 8 -DNO_SWAP
__kernel void diffuse(__global float* data, int steps) {
    __local float a[66], b[66];
    __local float *from = a, *to = b;
    int t = get_local_id(0) + 1;
    from[t] = data[get_global_id(0)];
    if (t == 1) a[0] = a[65] = b[0] = b[65] = 0;
    for (int step = 0; step < steps; ++step) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[t] = 0.5f * from[t] + 0.25f * (from[t - 1] + from[t + 1]);
        __local float* spare = from;
        from = to;
#ifndef NO_SWAP
        to = spare;
#endif
    }
    data[get_global_id(0)] = from[t];
}

__kernel void scan(__global int* data, int n) {
    __local int run[2][64];
    int t = get_local_id(0), out = 0;
    run[out][t] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < n; d <<= 1) {
        out = 1 - out;
        run[out][t] = run[1 - out][t] + (d > 0 && t >= d ? run[1 - out][t - d] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[get_global_id(0)] = run[out][t];
}
