// proved: --local 8,4,2 --groups 8,16,32 --buffer in=262144 --buffer out=262144
// race: --local 8,4,2 --groups 8,16,32 --alias out=in
__kernel void laplace(__global const float* in, __global float* out, int nx, int ny, int nz) {
    __requires(nx > 2 && nx <= 64 && ny > 2 && ny <= 64 && nz > 2 && nz <= 64);
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < 1 || y < 1 || z < 1 || x >= nx - 1 || y >= ny - 1 || z >= nz - 1) return;
    int at = (z * ny + y) * nx + x;
    out[at] = in[at - 1] + in[at + 1] + in[at - nx] + in[at + nx] - 4 * in[at];
}
