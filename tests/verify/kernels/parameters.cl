// proved: --local 8,8 --groups 4,4 --kernel by_pointer -DSLACK=0
// race: --local 8,8 --groups 4,4 --kernel by_pointer -DSLACK=1
// proved: --local 8,8 --groups 4,4 --kernel by_value -DSLACK=0
// race: --local 8,8 --groups 4,4 --kernel by_value -DSLACK=1
// assertion: --local 1 --groups 1 --kernel overwritten -DSLACK=0
// assertion: --local 2 --groups 1 --kernel neighbour -DSLACK=0
typedef struct {
    int width, height, depth;
} Shape;
void clear(__global float* out, int width, int height, int depth) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width + SLACK || y >= height) return;
    for (int z = 0; z < depth; ++z) out[(z * height + y) * width + x] = 0;
}
__kernel void by_pointer(__global float* out, __constant Shape* shape) {
    __requires(shape->width > 0 && shape->width <= 512 && shape->depth <= 512);
    __requires(shape->height > 0 && shape->height <= 512);
    clear(out, shape->width, shape->height, shape->depth);
}
__kernel void by_value(__global float* out, Shape shape) {
    __requires(shape.width > 0 && shape.width <= 512 && shape.depth <= 512);
    __requires(shape.height > 0 && shape.height <= 512);
    clear(out, shape.width, shape.height, shape.depth);
}
__kernel void overwritten(__global uint* sizes, uint at) {
    __requires(sizes[0] > 3 && sizes[0] < 8);
    sizes[at] = 9;
    __assert(sizes[0] < 8);
}
__kernel void neighbour(__global const uint* sizes) {
    __requires(sizes[0] == 5);
    __assert(sizes[get_global_id(0)] == 5);
}
