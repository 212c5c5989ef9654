#include "plan/table/images.hpp"

#include <array>
#include <bit>

#include "base/numbers.hpp"

namespace clprim::imaging {

Extent largest_piece(const Extent& whole, std::size_t pixels) {
    const auto fit = [&](std::size_t count, std::size_t pixels_each) {
        return std::max<std::size_t>(
            std::min(count, pixels / std::max<std::size_t>(pixels_each, 1)), 1);
    };
    return {fit(whole.images, whole.rows * whole.columns), fit(whole.rows, whole.columns),
            fit(whole.columns, 1)};
}

Spacing dense_spacing(const Extent& extent, std::size_t pixel_bytes) {
    return {0, extent.rows * extent.columns * pixel_bytes, extent.columns * pixel_bytes};
}

Spacing advanced(const Spacing& spacing, const Extent& first, std::size_t pixel_bytes) {
    return {spacing.offset + first.images * spacing.image_stride + first.rows * spacing.row_stride +
                first.columns * pixel_bytes,
            spacing.image_stride, spacing.row_stride};
}

Arguments& Arguments::buffer(const Argument& memory) {
    list_.push_back(memory);
    return *this;
}

Arguments& Arguments::images(const Argument& memory, const Spacing& spacing,
                             std::size_t element_bytes) {
    return buffer(memory).indices({spacing.offset / element_bytes,
                                   spacing.image_stride / element_bytes,
                                   spacing.row_stride / element_bytes});
}

Arguments& Arguments::counts(std::initializer_list<std::size_t> values) {
    for (const std::size_t value : values) list_.emplace_back(uint_argument(value));
    return *this;
}

Arguments& Arguments::indices(std::initializer_list<std::size_t> values) {
    for (const std::size_t value : values) list_.emplace_back(index_argument(value, profile_));
    return *this;
}

Grid task_grid(std::size_t tasks, std::size_t group_size, const Profile& profile) {
    return linear_grid(divide_up(tasks, group_size), group_size, profile);
}

bool uses_cpu_body(const Profile& profile) {
    return profile.body == Body::cpu && profile.has_int64;
}

LineGeometry line_geometry(const Profile& profile) {
    if (uses_cpu_body(profile)) return {1, 256};
    return {std::min<std::size_t>(64, profile.max_group_size), 1};
}

Type without_sign(Type type) {
    constexpr std::array types{Type::u8, Type::u16, Type::u32, Type::u64};
    return is_signed(type) ? types.at(std::countr_zero(size_of(type))) : type;
}

std::string_view element_type(Type type, const Profile& profile) {
    const bool paired = is_integer(type) && size_of(type) == 8 && !profile.has_int64;
    return paired ? bits_type(8, profile) : opencl_type(type);
}

Recipe with_sums(Recipe recipe, Type pixel, Type sum, const Profile& profile, Type real) {
    if (is_float(sum)) real = sum;
    recipe.type("Pixel", element_type(pixel, profile))
        .type("Sum", element_type(without_sign(sum), profile))
        .type("Real", opencl_type(real))
        .constant("PIXEL_BYTES", size_of(pixel))
        .constant("PIXEL_IS_SIGNED", is_signed(pixel))
        .constant("SUM_BYTES", size_of(sum))
        .constant("SUM_IS_REAL", is_float(sum))
        .constant("REAL_BYTES", size_of(real));
    return recipe;
}

}  // namespace clprim::imaging
