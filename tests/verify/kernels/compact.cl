// proved: --local 64 --groups 4 -DWIDTH=2
// race: --local 64 --groups 4 -DWIDTH=1
__kernel void compact(__global const float* in, __global float* out, __global uint* count) {
    float value = in[get_global_id(0)];
    if (value > 0.5f) {
        uint slot = atomic_add(count, WIDTH);
        out[slot] = value;
        out[slot + 1] = -value;
    }
}
