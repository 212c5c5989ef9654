#include <clprim/clprim.hpp>

#include <cstdio>

int main() {
    const clprim::Context context = clprim::Context::open();
    const std::vector<std::uint8_t> pixels{3, 1, 4, 1, 5, 9};
    std::vector<std::uint32_t> sums(6), table(6);
    const clprim::Shape shape{2, 3};
    clprim::scan(context, {pixels, shape}, {sums, shape}, {.reverse = true});
    clprim::summed_area_table(context, {pixels, shape}, {table, shape});
    try {
        clprim::scan(context, pixels, sums, {.axis = 1});
    } catch (const clprim::Error&) {
        // The library's exceptions can be caught by type outside it.
        std::printf("scan %u %u %u, table %u\n", sums[0], sums[1], sums[2], table[5]);
    }
}
