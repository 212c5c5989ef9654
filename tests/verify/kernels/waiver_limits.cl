// A waived race must not prove what depends on its winner, nor hide a race elsewhere.
// assertion: --local 2 --groups 1 --kernel winner
// race: --local 2 --groups 1 --kernel elsewhere
__kernel void winner(__global uint* cell) {
    __allow_race(cell[0] = get_local_id(0));
    __assert(cell[0] == get_local_id(0));
}
__kernel void elsewhere(__global uint* cell) {
    __allow_race(cell[0] = 1);
    cell[1] = 1;
}
