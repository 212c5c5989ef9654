// proved: --local 32 --groups 4 --buffer all=128
// race: --local 32 --groups 4 --kernel pair_up -DFIELD=mass
#ifndef FIELD
#define FIELD tag
#endif
typedef struct {
    float4 position;
    float mass;
    int tag;
    char name[3];
} Particle;
typedef struct {
    float step;
    uint count;
} Settings;
typedef struct {
    __global Particle* first;
    uint stride;
} Cursor;

Particle moved(Particle particle, float step) {
    particle.position += step;
    return particle;
}

__kernel void advance(__global Particle* all, Settings settings) {
    Cursor cursor = {all, 1};
    uint i = get_global_id(0);
    if (i < settings.count) cursor.first[i * cursor.stride] = moved(all[i], settings.step);
}

__kernel void pair_up(__global Particle* all) {
    all[get_global_id(0)].mass = all[get_global_id(0) ^ 1].FIELD;
}
