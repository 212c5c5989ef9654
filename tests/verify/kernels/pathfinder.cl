// proved: --local 64 --groups 4
// barrier: --local 64 --groups 4 -DLEAVE_EARLY
__kernel void pathfinder(__global const int* wall, __global int* costs, int rows, int columns) {
    __local int before[64], after[64];
    int t = get_local_id(0), x = get_global_id(0);
    before[t] = costs[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < rows; row++) {
        bool is_inside = t > row && t < 63 - row;
#ifdef LEAVE_EARLY
        if (!is_inside) break;
#endif
        if (is_inside)
            after[t] = min(min(before[t - 1], before[t]), before[t + 1]) + wall[row * columns + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row == rows - 1) break;
        if (is_inside) before[t] = after[t];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    costs[x] = after[t];
}
