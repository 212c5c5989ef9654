// Sizes at which stores bypass the cache, and indices pass 32 bits.
#include <doctest/doctest.h>

#include "table/support.hpp"

namespace clprim::imaging {
namespace {

/// A byte that follows from its position, and differs between positions 2^32 apart.
std::uint8_t byte_at(std::size_t y, std::size_t x) {
    return static_cast<std::uint8_t>((y * 40503 + x * 30011) >> 7);
}

/// The number of entries of a wrapped table that its neighbours and `pixel` do not account for.
template <typename Sum, typename Pixel>
std::size_t wrong_entries(const std::vector<Sum>& table, std::size_t width, Pixel pixel) {
    const std::vector<Sum> zeros(width);
    std::size_t wrong = 0;
    for (std::size_t y = 0; y < table.size() / width; ++y) {
        const Sum* row = &table[y * width];
        const Sum* above = y > 0 ? row - width : zeros.data();
        Sum sum = 0;
        for (std::size_t x = 0; x < width; ++x) {
            sum += pixel(y, x);
            wrong += row[x] != static_cast<Sum>(above[x] + sum) ? 1 : 0;
        }
    }
    return wrong;
}

std::vector<std::uint8_t> bytes_image(std::size_t height, std::size_t width) {
    std::vector<std::uint8_t> image(height * width);
    for (std::size_t y = 0; y < height; ++y) {
        std::uint8_t* row = &image[y * width];
        for (std::size_t x = 0; x < width; ++x) row[x] = byte_at(y, x);
    }
    return image;
}

}  // namespace

TEST_CASE("tables and transposes that are written past the cache") {
    constexpr Placement shifted{.offset = 3, .padding = 2};
    for (const test::Setup* setup : own_setups()) {
        if (test::core_only() && !has_cpu_body(setup->context)) continue;
        TableTrial table{{Type::u8, {1451, 1450}}, Type::u32, true};
        table.out = shifted;
        test::check_case({"padded", table}, *setup);
        TableTrial classic{{Type::f32, {1449, 1456}}, Type::f32};
        classic.method = TableMethod::classic;
        classic.in_place = true;
        test::check_case({"classic", classic}, *setup);
        if (!test::run_all()) continue;
        test::check_case({"rgb", TableTrial{{Type::u8, {900, 801, 3}}, Type::u32}}, *setup);
        test::check_case({"wrapping", TableTrial{{Type::u16, {2100, 2001}}, Type::u16}}, *setup);
        test::check_case(
            {"squared", TableTrial{{Type::u8, {1100, 1001}}, Type::u32, true, Type::u64}}, *setup);
    }
}

TEST_CASE("a host table larger than a piece is streamed") {
    const Context& context = test::default_context();
    if (!test::run_all() || is_simulator(context.device())) {
        return test::note_skipped("a table of 300 MB: only in a whole run");
    }
    const Shape shape{9001, 8300};
    const std::vector<std::uint8_t> image = bytes_image(shape[0], shape[1]);
    std::vector<std::uint32_t> table(image.size());
    summed_area_table(context, {image, shape}, {table, shape});
    CHECK(wrong_entries(table, shape[1], byte_at) == 0);
}

TEST_CASE("more than 2^32 pixels") {
    const Context& context = test::default_context();
    const Profile profile = Engine::of(context).target()->profile;
    if (!test::run_all() || profile.address_bits < 64 || profile.body != Body::cpu) {
        return test::note_skipped("2^32 pixels: only in a whole run of the CPU body");
    }
    constexpr std::size_t side = 65600;
    std::vector<std::uint8_t> image = bytes_image(side, side);
    // Where the device can hold it, it sees all of it at once.
    Executor& executor = Engine::of(context).executor();
    const Buffer whole = image.size() <= profile.max_buffer
                             ? executor.borrow(image.data(), image.size(), true)
                             : nullptr;
    const View view = whole ? View(whole.get(), Type::u8, {side, side}) : View(image, {side, side});
    transpose(context, view, view);
    summed_area_table(context, view, view);
    if (whole) {
        Chain chain = executor.start({});
        executor.read(whole.get(), 0, std::as_writable_bytes(std::span(image)), chain);
    }
    const auto turned = [](std::size_t y, std::size_t x) { return byte_at(x, y); };
    CHECK(wrong_entries(image, side, turned) == 0);
}

}  // namespace clprim::imaging
