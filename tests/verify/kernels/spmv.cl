// proved: --local 64 --groups 32 --buffer y=2048
// bounds: --local 64 --groups 32 --buffer x=2048
// race: --local 64 --groups 32 -DTRANSPOSED
__kernel void spmv(__global const int* starts, __global const int* columns,
                   __global const float* values, __global const float* x, __global float* y,
                   int rows) {
    int row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; ++j) {
#ifdef TRANSPOSED
        y[columns[j]] += values[j] * x[row];
#else
        sum += values[j] * x[columns[j]];
#endif
    }
#ifndef TRANSPOSED
    y[row] = sum;
#endif
}
