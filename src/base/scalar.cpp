#include <clprim/scalar.hpp>

#include <cstring>

#include "base/text.hpp"

namespace clprim {

Scalar::Scalar(Type type, const void* bytes, std::size_t size) : type_(type), size_(size) {
    require(bytes != nullptr, "a scalar's bytes are null");
    require(size >= 1 && size <= max_size, "a scalar of ", size, " bytes is outside 1 to ",
            max_size);
    require(type == Type::record || size == size_of(type), "a scalar of ", size, " bytes is no ",
            type);
    std::memcpy(bytes_.data(), bytes, size);
}

}  // namespace clprim
