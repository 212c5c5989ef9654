// race: --local 64 --groups 2 -DMEANT(x)=x
// proved: --local 64 --groups 2 -DMEANT=__allow_race
#include <clprim/verify_annotations.h>
__kernel void expand(__global const int2* nodes, __global const int* edges, __global char* frontier,
                     __global char* next, __global const char* visited, int count) {
    int node = get_global_id(0);
    if (node >= count || !frontier[node]) return;
    frontier[node] = 0;
    for (int i = nodes[node].x; i < nodes[node].x + nodes[node].y; ++i) {
        if (!visited[edges[i]]) MEANT(next[edges[i]] = 1);
    }
}
