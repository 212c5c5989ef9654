// proved: --local 64 --groups 16 --buffer members=1024 --buffer sums=32768
__kernel void assign(__global const float* features, __global const float* centres,
                     __global int* members, int points, int clusters, int dimensions) {
    int point = get_global_id(0), best = 0;
    if (point >= points) return;
    float nearest = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = features[d * points + point] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < nearest) nearest = distance, best = c;
    }
    __assert(best >= 0);
    members[point] = best;
}

__kernel void swap_axes(__global const float* features, __global float* sums, int points,
                        int dimensions) {
    __requires(points > 0 && points <= 1024 && dimensions > 0 && dimensions <= 32);
    int point = get_global_id(0);
    if (point < points)
        for (int d = 0; d < dimensions; d++)
            sums[d * points + point] = features[point * dimensions + d];
}
