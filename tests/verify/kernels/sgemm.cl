// proved: --local 16,16 --groups 64,64 --buffer a=1048576 --buffer b=1048576 --buffer c=1048576
// race: --local 16,16 --groups 64,64 -DWRONG_PITCH
#define TILE 16
__kernel void sgemm(int m, int n, int depth, __global const float* a, __global const float* b,
                    __global float* c) {
    __requires(m > 0 && m <= 1024 && n > 0 && n <= 1024 && depth > 0 && depth <= 1024);
    __local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int tile = 0; tile < (depth + TILE - 1) / TILE; ++tile) {
        int k = tile * TILE;
        left[y][x] = row < m && k + x < depth ? a[row * depth + k + x] : 0;
        right[y][x] = column < n && k + y < depth ? b[(k + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; ++i) sum = mad(left[y][i], right[i][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#ifdef WRONG_PITCH
    if (row < m && column < n) c[row * m + column] = sum;
#else
    if (row < m && column < n) c[row * n + column] = sum;
#endif
}
