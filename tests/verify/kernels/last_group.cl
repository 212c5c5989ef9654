// ordering: --local 16 --groups 8
__kernel void sum(__global int* parts, __global uint* done, __global int* total) {
    __requires(done[0] == 0);
    if (get_local_id(0) != 0) return;
    parts[get_group_id(0)] = 1;
    if (atomic_inc(done) != get_num_groups(0) - 1) return;
    for (uint i = 0; i < get_num_groups(0); ++i) total[0] += parts[i];
}
