// proved: --local 16,16 --groups 256,256 --kernel tiled
// proved: --local 4,4 --groups 2,2 --kernel flat
__kernel void tiled(__global float* out, __global const float* in, uint width, uint height) {
    __requires(width <= 4096 && height <= 4096);
    __local float tile[16][17];
    uint x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) tile[get_local_id(1)][get_local_id(0)] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * 16 + get_local_id(0);
    y = get_group_id(0) * 16 + get_local_id(1);
    if (x < height && y < width) out[y * height + x] = tile[get_local_id(0)][get_local_id(1)];
}

__kernel void flat(__global float* out, __global const float* in, int width, int height) {
    __requires(width > 0 && width <= 4096 && height > 0 && height <= 4096);
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int row = i / width, column = i % width;
    if (row < height) out[column * height + row] = in[i];
}
