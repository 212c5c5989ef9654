// proved: --local 64 --groups 8 --arg length=128 --arg rows=16
// race: --local 64 --groups 8 -DREUSE_EARLY
// barrier: --local 64 --groups 8 -DSKIP_IDLE
inline float combine(__local float* slots, float value, bool is_sum) {
    uint t = get_local_id(0);
    slots[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (t < s) slots[t] = is_sum ? slots[t] + slots[t + s] : fmax(slots[t], slots[t + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    value = slots[0];
#ifndef REUSE_EARLY
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return value;
}

__kernel void softmax(__global float* data, uint rows, uint length) {
    __requires(rows <= 10000 && length <= 50000);
    __local float slots[64];
    for (uint row = get_group_id(0); row < rows; row += get_num_groups(0)) {
        __global float* x = data + row * length;
#ifdef SKIP_IDLE
        if (get_local_id(0) >= length) continue;
#endif
        float top = -INFINITY, sum = 0;
        for (uint i = get_local_id(0); i < length; i += 64) top = fmax(top, x[i]);
        top = combine(slots, top, false);
        if (top == -INFINITY) continue;
        for (uint i = get_local_id(0); i < length; i += 64) sum += exp(x[i] - top);
        sum = combine(slots, sum, true);
        for (uint i = get_local_id(0); i < length; i += 64) x[i] = exp(x[i] - top) / sum;
    }
}
