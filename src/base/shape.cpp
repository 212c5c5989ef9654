#include <clprim/shape.hpp>

#include <algorithm>

#include "base/layout.hpp"
#include "base/text.hpp"

namespace clprim {

Shape::Shape(std::initializer_list<std::size_t> values)
    : Shape(std::span(values.begin(), values.size())) {}

Shape::Shape(std::span<const std::size_t> values) {
    for (const std::size_t value : values) push_back(value);
}

std::size_t Shape::elements() const {
    if (std::find(begin(), end(), 0) != end()) return 0;
    std::size_t product = 1;
    for (const std::size_t extent : *this) product = checked_product(product, extent);
    return product;
}

void Shape::push_back(std::size_t value) {
    require(rank_ < max_rank, "an array may have at most ", max_rank, " axes");
    values_[rank_++] = value;
}

}  // namespace clprim
