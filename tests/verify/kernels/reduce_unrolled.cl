// proved: --local 8 --groups 3 --buffer in=24 --buffer out=3
// The last barrier separates nothing, and that is no stub.
#define STEP(s)                        \
    if (t < s) part[t] += part[t + s]; \
    barrier(CLK_LOCAL_MEM_FENCE)
__kernel void reduce(__global const int* in, __global int* out) {
    __local int part[8];
    uint t = get_local_id(0);
    part[t] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    STEP(4);
    STEP(2);
    STEP(1);
    int own = part[t];
    if (t == 0) out[get_group_id(0)] = own;
}
