#include "check/host_array.hpp"

#include <algorithm>
#include <cstring>

namespace clprim {

HostArray::HostArray(Type element_type, const Shape& extents, std::size_t record_size)
    : type(element_type),
      shape(extents),
      element_size(type == Type::record ? record_size : size_of(type)),
      bytes(shape.elements() * element_size) {}

View HostArray::view() {
    const View elements = View::host(bytes.data(), type, shape);
    return type == Type::record ? elements.as_records(element_size) : elements;
}

View HostArray::view() const {
    const View elements = View::host(bytes.data(), type, shape);
    return type == Type::record ? elements.as_records(element_size) : elements;
}

HostArray random_array(Random& random, Type type, const Shape& shape, double deviation) {
    HostArray array(type, shape);
    if (is_float(type)) {
        const std::size_t size = array.size();
        for (std::size_t index = 0; index < size; ++index)
            array.set_real(index, deviation * random.normal());
        return array;
    }
    for (std::size_t byte = 0; byte < array.bytes.size(); byte += sizeof(std::uint64_t)) {
        const std::uint64_t bits = random.bits();
        std::memcpy(&array.bytes[byte], &bits, std::min(sizeof bits, array.bytes.size() - byte));
    }
    return array;
}

HostArray array_of(Type type, const std::vector<double>& values) {
    HostArray array(type, {values.size()});
    for (std::size_t index = 0; index < values.size(); ++index)
        array.set_real(index, values[index]);
    return array;
}

}  // namespace clprim
