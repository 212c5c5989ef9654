// proved: --local 64 --groups 4 --kernel nearest --buffer counts=100
// bounds: --local 64 --groups 4 --kernel nearest --buffer counts=1
// proved: --local 64 --groups 4 --kernel ring -DSLACK=0
// bounds: --local 64 --groups 4 --kernel ring -DSLACK=1
// proved: --local 64 --groups 4 --kernel walk -DSLACK=0
// bounds: --local 64 --groups 4 --kernel walk -DSLACK=1
#ifndef SLACK
#define SLACK 0
#endif
#define ID ((int)get_global_id(0))
__kernel void nearest(__global const float* distances, __global int* counts, int centres) {
    __requires(centres > 0 && centres <= 100);
    int best = 0;
    float least = FLT_MAX;
    for (int i = 0; i < centres; ++i) {
        float d = distances[ID * centres + i];
        if (d < least) {
            least = d;
            best = i;
        }
    }
    atomic_inc(counts + best);
}
__kernel void ring(__global const float* in, __global float* out, int n) {
    float window[5] = {0};
    float sum = 0;
    int at = 0;
    for (int i = 0; i < n; ++i) {
        sum += in[i] - window[at];
        window[at] = in[i];
        if (++at == 5 + SLACK) at = 0;
    }
    out[ID] = sum;
}
__kernel void walk(__global const int2* children, __global int* leaves) {
    int stack[16];
    int height = 0;
    stack[height++] = 0;
    while (height > 0) {
        int2 node = children[stack[--height]];
        if (node.x < 0) {
            ++leaves[ID];
        } else if (height < 15 + SLACK) {
            stack[height++] = node.x;
            stack[height++] = node.y;
        }
    }
}
