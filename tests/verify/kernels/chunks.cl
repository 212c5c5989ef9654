// proved: --local 32 --groups 4 --buffer data=100000 -DUP_TO=<
// race: --local 32 --groups 4 --kernel by_index -DUP_TO=<=
__kernel void by_index(__global int* data, uint n) {
    __requires(n <= 100000);
    uint share = (n + get_global_size(0) - 1) / get_global_size(0);
    uint first = get_global_id(0) * share, end = min(first + share, n), i = first;
    for (; i + 4 <= end; i += 4) vstore4(vload4(0, data + i) + 1, 0, data + i);
    for (; i UP_TO end; ++i) data[i] += 1;
}

__kernel void by_pointer(__global int* data, uint share) {
    __requires(share <= 512);
    __global int* at = data + get_global_id(0) * share;
    for (__global int* end = at + share; at != end; ++at) *at = 0;
}

__kernel void backwards(__global int* data, int n) {
    __requires(n >= 0 && n <= 100000);
    for (int i = n - 1 - (int)get_global_id(0); i >= 0; i -= get_global_size(0)) data[i] = i;
}
