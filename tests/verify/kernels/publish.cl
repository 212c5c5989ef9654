// proved: --local 4 --groups 3 -DRELEASE=mem_fence -DACQUIRE=mem_fence -DQUALIFIER=volatile -DSTART=0
// ordering: --local 4 --groups 3 -DRELEASE=mem_fence -DACQUIRE= -DQUALIFIER=volatile -DSTART=0
// unknown: --local 4 --groups 3 -DRELEASE=mem_fence -DACQUIRE=mem_fence -DQUALIFIER= -DSTART=0
// race: --local 4 --groups 3 -DRELEASE=mem_fence -DACQUIRE=mem_fence -DQUALIFIER=volatile -DSTART=1
__kernel void publish(QUALIFIER __global int* data, volatile __global int* flags,
                      __global int* out) {
    uint t = get_local_id(0);
    __requires(flags[t] == START);
    if (get_group_id(0) == 2) {
        data[t] = 42;
        RELEASE(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(flags + t, 1);
    } else {
        while (atomic_add(flags + t, 0) == 0) {
        }
        ACQUIRE(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] = data[t];
    }
}
