// proved: --local 64 --groups 2 --kernel clamped --buffer bins=256
// bounds: --local 64 --groups 2 --kernel clamped --buffer bins=255
// proved: --local 64 --groups 2 --kernel tested --buffer bins=256
// proved: --local 64 --groups 2 --kernel falling --buffer bins=256
// bounds: --local 64 --groups 2 --kernel falling --buffer bins=200
// proved: --local 64 --groups 2 --kernel rounded --buffer bins=256
// bounds: --local 64 --groups 2 --kernel rounded --buffer bins=255
// proved: --local 64 --groups 2 --kernel scaled --buffer bins=256
// unknown: --local 64 --groups 2 --kernel lets_nan_through --buffer bins=256
#define VALUE in[get_global_id(0)]
__kernel void clamped(__global const float* in, __global uint* bins) {
    atomic_inc(bins + (int)(clamp(VALUE, 0.0f, 1.0f) * 255));
}
__kernel void tested(__global const float* in, __global uint* bins) {
    if (VALUE >= 0 && VALUE < 1) atomic_inc(bins + (int)(VALUE * 256));
}
__kernel void falling(__global const float* in, __global uint* bins) {
    atomic_inc(bins + (uint)((1 - clamp(VALUE, -1.0f, 1.0f)) * 127.5f));
}
__kernel void rounded(__global const float* in, __global uint* bins) {
    atomic_inc(bins + convert_int_rte(fmin(fabs(VALUE), 254.75f)));
}
__kernel void scaled(__global const ushort* in, __global uint* bins) {
    atomic_inc(bins + (int)(VALUE * 0.00390625f));
}
__kernel void lets_nan_through(__global const float* in, __global uint* bins) {
    if (VALUE < 0 || VALUE >= 1) return;
    atomic_inc(bins + (int)(VALUE * 256));
}
