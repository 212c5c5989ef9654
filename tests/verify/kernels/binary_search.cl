// proved: --local 64 --groups 2 --buffer sorted=1000 --buffer keys=128 --buffer places=128 -DEND=n
// bounds: --local 64 --groups 2 --buffer sorted=1000 -DEND=n+1
__kernel void find(__global const int* sorted, __global const int* keys, __global int* places,
                   int n) {
    __requires(n >= 0 && n <= 1000);
    int key = keys[get_global_id(0)], low = 0, high = END;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    __assert(low >= 0);
    places[get_global_id(0)] = low;
}
