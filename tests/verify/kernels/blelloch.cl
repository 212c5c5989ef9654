// proved: --local 128 --groups 1 --buffer tree=256
// race: --local 128 --groups 1 --buffer tree=256 -DEARLY
__kernel void prescan(__global float* out, __global const float* in, __local float* tree, int n) {
    __requires(n >= 2 && n <= 256 && (n & (n - 1)) == 0);
    int t = get_local_id(0), offset = 1;
    tree[2 * t] = in[2 * t];
    tree[2 * t + 1] = in[2 * t + 1];
    for (int d = n >> 1; d > 0; d >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < d) tree[offset * (2 * t + 2) - 1] += tree[offset * (2 * t + 1) - 1];
        offset *= 2;
    }
    if (t == 0) tree[n - 1] = 0;
    for (int d = 1; d < n; d *= 2) {
        offset >>= 1;
#ifndef EARLY
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        if (t < d) {
            int a = offset * (2 * t + 1) - 1, b = offset * (2 * t + 2) - 1;
            float left = tree[a];
            tree[a] = tree[b];
            tree[b] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * t] = tree[2 * t];
    out[2 * t + 1] = tree[2 * t + 1];
}
