// proved: --local 1 --groups 1 -DLINE=64
// assertion: --local 1 --groups 1 -DLINE=4096
__kernel void to_line(__global float* data) {
    __assert((0 - (size_t)(data + 1)) % LINE == LINE - 4);
}
