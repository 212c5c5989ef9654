// proved: --local 8 --groups 2 --buffer out=16 -DLAST=7
// race: --local 8 --groups 2 --kernel reorder -DLAST=3
// bounds: --local 8 --groups 2 --kernel count -DLAST=8
__constant uchar reversed[8] = {0, 4, 2, 6, 1, 5, 3, LAST};
__kernel void reorder(__global const half* in, __global half* out) {
    uint to = get_group_id(0) * 8 + reversed[get_local_id(0)];
    vstore_half(vload_half(get_global_id(0), in), to, out);
}
__kernel void count(__global const uint* in, __global half* out, uint n) {
    int counts[8] = {0};
    for (uint i = 0; i < n; ++i) {
        switch (in[i] % 4) {
            case 0:
                counts[0]++;
                break;
            case 1:
                continue;
            default:
                counts[reversed[in[i] >> 29]]++;
        }
    }
    vstore_half((float)counts[0], get_global_id(0), out);
}
