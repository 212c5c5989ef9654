// F16: two values to a word.

INLINE Real value(Block block, uint index) { return f16_field(block, 2 * index); }
