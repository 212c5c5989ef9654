#pragma once

#include "base/numbers.hpp"
#include "io/read.hpp"
#include "io/write.hpp"
#include "support/files.hpp"

namespace clprim::test {

using Values = std::vector<double>;

inline Values values_of(const io::Array& array) {
    Values values(array.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = load_real(array.type, array.at(index));
    }
    return values;
}

inline io::Array array_of(Type type, const io::Shape& shape, const Values& values) {
    io::Array array = io::Array::allocate(type, shape);
    for (std::size_t index = 0; index < array.size(); ++index) {
        store_real(type, array.at(index), values.at(index));
    }
    return array;
}

inline io::Array random_bits(Type type, const io::Shape& shape) {
    io::Array array = io::Array::allocate(type, shape);
    std::mt19937 random(array.size());
    for (std::byte& byte : array.bytes) byte = static_cast<std::byte>(random());
    return array;
}

inline void save(const std::filesystem::path& path, const io::Array& array) {
    io::ArrayFile file(path);
    file.write(array);
    file.commit();
}

inline io::Array read_contents(std::string_view contents) {
    const TemporaryFolder folder;
    return io::read_array(folder.write("input", contents));
}

inline void check_unreadable(std::string_view cause, std::string_view contents) {
    check_refusal(Status::invalid_file, cause, [&] { read_contents(contents); });
}

}  // namespace clprim::test
