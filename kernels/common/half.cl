#pragma once
// f16 and bf16 as their bits, so that no device needs cl_khr_fp16. Narrowing rounds to nearest
// even.

INLINE float f16_to_float(ushort bits) { return vload_half(0, (const half*)&bits); }

INLINE ushort float_to_f16(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half*)&bits);
    return bits;
}

INLINE float bf16_to_float(ushort bits) { return as_float((uint)bits << 16); }

INLINE ushort float_to_bf16(float value) {
    const uint bits = as_uint(value);
    const uint rounded = bits + 0x7fffu + (bits >> 16 & 1u);
    return (ushort)((isnan(value) ? bits | 0x400000u : rounded) >> 16);
}
