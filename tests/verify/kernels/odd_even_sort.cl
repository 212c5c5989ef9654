// proved: --local 8 --groups 1 --buffer keys=16 -DROUNDS=16
// assertion: --local 8 --groups 1 --buffer keys=16 -DROUNDS=14
__kernel void sort(__global uint* keys) {
    uint t = get_local_id(0);
    for (uint round = 0; round < ROUNDS; ++round) {
        uint i = 2 * t + round % 2;
        if (i + 1 < 16 && keys[i] > keys[i + 1]) {
            uint spare = keys[i];
            keys[i] = keys[i + 1];
            keys[i + 1] = spare;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    __assert(keys[2 * t] <= keys[2 * t + 1]);
    if (t > 0) __assert(keys[2 * t - 1] <= keys[2 * t]);
}
