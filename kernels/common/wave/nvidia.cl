#pragma once
// NVIDIA's OpenCL has no subgroups, but takes inline PTX.

#define SMALLEST_WAVE LANES

INLINE uint wave_size(void) { return LANES; }

INLINE uint wave_lane(void) { return item_index() % LANES; }

INLINE uint wave_shuffle(uint word, uint lane) {
    uint moved;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                     : "=r"(moved)
                     : "r"(word), "r"(lane), "n"(0xffffffffu >> (32 - LANES)));
    return moved;
}
