// proved: --local 16,16 --groups 4,4 --arg width=64 --arg height=64 --buffer in=4096 --buffer out=4096 --buffer weights=25
// proved: --local 16,16 --groups 40,30 --buffer in=307200 --buffer out=307200 --buffer weights=25
// bounds: --local 16,16 --groups 40,30 -DHALO=3
#ifndef HALO
#define HALO 4
#endif
__kernel void blur(__global const uchar4* in, __global uchar4* out, __constant float* weights,
                   int width, int height) {
    __requires(width > 0 && width <= 640 && height > 0 && height <= 480);
    __local float4 tile[16 + HALO][20];
    int2 own = (int2)(get_local_id(0), get_local_id(1));
    int2 corner = (int2)(get_group_id(0), get_group_id(1)) * 16 - 2;
    for (int i = own.y * 16 + own.x; i < 400; i += 256) {
        int2 place = (int2)(i % 20, i / 20);
        int2 from = clamp(corner + place, (int2)0, (int2)(width - 1, height - 1));
        tile[place.y][place.x] = convert_float4(in[mad24(from.y, width, from.x)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 sum = 0;
    for (int dy = 0; dy < 5; ++dy)
        for (int dx = 0; dx < 5; ++dx) sum += weights[dy * 5 + dx] * tile[own.y + dy][own.x + dx];
    int2 at = corner + 2 + own;
    if (all(at < (int2)(width, height))) out[at.y * width + at.x] = convert_uchar4_sat_rte(sum);
}
