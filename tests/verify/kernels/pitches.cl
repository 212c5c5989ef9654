// proved: --local 8,8,2 --groups 4,4,4 --kernel volume -DBUG=0
// race: --local 8,8,2 --groups 4,4,4 --kernel volume -DBUG=1
// proved: --local 16,16 --groups 4,4 --kernel red_black -DBUG=0
// race: --local 16,16 --groups 4,4 --kernel red_black -DBUG=1
// proved: --local 64 --groups 4 --kernel planes -DBUG=0
// race: --local 64 --groups 4 --kernel planes -DBUG=1
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define Z ((int)get_global_id(2))
__kernel void volume(__global float* out, int width, int height, int depth) {
    __requires(width > 0 && width <= 512 && height > 0 && height <= 512);
    __requires(depth > 0 && depth <= 512);
    if (X < width && Y < height && Z < depth)
        out[X + Y * width + Z * width * (BUG ? depth : height)] = 0;
}
__kernel void red_black(__global float* a, int width, int height, int colour) {
    __requires(width > 2 && width <= 4096 && height > 2 && height <= 4096);
    if (X < 1 || Y < 1 || X >= width - 1 || Y >= height - 1) return;
    if (((X + (BUG ? 0 : Y)) & 1) != colour) return;
    a[Y * width + X] = a[Y * width + X - 1] + a[Y * width + X + 1] + a[(Y - 1) * width + X] +
                       a[(Y + 1) * width + X];
}
__kernel void planes(__global float* out, int n, int count) {
    __requires(n > 0 && n <= 100000 && count > 0 && count <= 64);
    for (int i = X; i < n; i += get_global_size(0)) {
        for (int plane = 0; plane < count; ++plane) out[plane * (n - BUG) + i] += 1;
    }
}
