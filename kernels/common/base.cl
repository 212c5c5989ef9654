#pragma once
// What every program starts with, after the prelude's constants.

#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if REPRODUCIBLE
#pragma OPENCL FP_CONTRACT OFF
#endif

// Cayman has no calls, and OpenCL C 1.1 has no `static`. Oclgrind, which runs unoptimised SPIR 1.2,
// rejects the marker that Clang leaves where it inlines a function that returns a struct.
#if defined(__SPIR__) && defined(__NO_INLINE__) && defined(__OPENCL_VERSION__) && \
    __OPENCL_VERSION__ == 120
#define INLINE
#else
#define INLINE inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

// Offsets, strides and counts.
#if ADDRESS_BITS == 64
typedef ulong Index;
#else
typedef uint Index;
#endif

// The place of this group in a `linear_grid`.
INLINE Index group_index(void) {
    return (Index)get_group_id(1) * (Index)get_num_groups(0) + (Index)get_group_id(0);
}

// AMD's lane permute came with GFX8, and on RDNA it reaches only 32 lanes.
#if defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE == 32
#define AMD_WAVE_SIZE 32
#elif defined(__GFX8__) || defined(__GFX9__)
#define AMD_WAVE_SIZE 64
#else
#define AMD_WAVE_SIZE 0
#endif

// The place of this work-item in its group.
#if DIALECT_SUBGROUP && !AMD_WAVE_SIZE
#if defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
// Which work-items form a subgroup is up to the driver; this numbering makes them neighbours.
INLINE uint item_index(void) {
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}
#else
INLINE uint item_index(void) { return (uint)get_local_id(0); }
#endif
