// proved: --local 64 --groups 8 --buffer bins=256 --buffer words=1000000
// race: --local 64 --groups 8 -DNO_WAIT
__kernel void histogram(__global const uint* words, __global uint* bins, uint n) {
    __requires(n <= 1000000);
    __local uint own[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 bytes = as_uchar4(words[i]);
        atomic_inc(own + bytes.x);
        atomic_inc(own + bytes.w);
    }
#ifndef NO_WAIT
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(bins + i, own[i]);
}
