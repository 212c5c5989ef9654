// proved: --local 16 --groups 4 -DWAIT=CLK_LOCAL_MEM_FENCE
// race: --local 16 --groups 4 -DWAIT=CLK_GLOBAL_MEM_FENCE
__kernel void align(__global int* scores, int penalty) {
    __local int table[17][17];
    int t = get_local_id(0);
    table[0][t + 1] = table[t + 1][0] = -t * penalty;
    if (t == 0) table[0][0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int diagonal = 0; diagonal < 31; ++diagonal) {
        int x = t + 1, y = diagonal - t + 1;
        if (y >= 1 && y <= 16)
            table[y][x] = max(table[y - 1][x - 1], max(table[y][x - 1], table[y - 1][x]) - penalty);
        barrier(WAIT);
    }
    for (int y = 0; y < 16; ++y) scores[(get_group_id(0) * 16 + y) * 16 + t] = table[y + 1][t + 1];
}
