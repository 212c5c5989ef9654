// proved: --local 128 --groups 16 --buffer in=100000 --buffer out=16 --buffer scratch=128
// bounds: --local 128 --groups 16 --buffer in=100000 --buffer out=16 --buffer scratch=64
// bounds: --local 128 --groups 16 --buffer in=100000 -DUNGUARDED
// race: --local 128 --groups 16 -DLOCK_STEP
__kernel void reduce(__global const float* in, __global float* out, uint n,
                     __local float* scratch) {
    __requires(n <= 100000);
    uint t = get_local_id(0), size = get_local_size(0);
    float sum = 0;
    for (uint i = get_group_id(0) * size * 2 + t; i < n; i += size * 2 * get_num_groups(0)) {
        sum += in[i];
#ifndef UNGUARDED
        if (i + size < n)
#endif
            sum += in[i + size];
    }
    scratch[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = size / 2; s > 0; s >>= 1) {
        if (t < s) scratch[t] += scratch[t + s];
#ifdef LOCK_STEP
        if (s > 32)
#endif
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = scratch[0];
}
