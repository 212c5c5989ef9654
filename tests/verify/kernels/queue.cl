// proved: --local 64 --groups 8 -DSTEP=1
// race: --local 64 --groups 8 -DSTEP=0
// unknown: --local 2 --groups 1 -DSTEP=65536
__kernel void filter(__global const int* in, __global int* out, __global uint* count, int n) {
    __requires(n <= 1000000);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        // With the largest step the counter wraps round, later than a replay reaches.
        if (in[i] > 0) out[atomic_add(count, STEP)] = i;
    }
}
