#include "io/npy.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace clprim::io {
namespace {

constexpr std::size_t longest_npy_header = 1 << 20;

struct NpyLayout {
    Type type = Type::u8;
    bool is_boolean = false;
    bool is_big_endian = false;
    bool is_fortran = false;
    Shape shape;
};

/// Reads the Python dictionary at the head of a file.
class NpyHeaderParser {
public:
    explicit NpyHeaderParser(std::string_view text) : rest_(text) {}

    NpyLayout parse() {
        std::optional<NpyLayout> layout;
        std::optional<bool> is_fortran;
        std::optional<Shape> shape;
        expect("{");
        while (!accept("}")) {
            const std::string_view key = string();
            expect(":");
            if (key == "descr") {
                layout = element_type();
            } else if (key == "fortran_order") {
                is_fortran = accept("True");
                if (!*is_fortran) expect("False");
            } else if (key == "shape") {
                shape = extents();
            } else {
                fail(Status::invalid_file, "the .npy header has the unknown key ", quote(key));
            }
            accept(",");
        }
        if (!layout || !is_fortran || !shape) {
            fail(Status::invalid_file, "the .npy header lacks descr, fortran_order or shape");
        }
        layout->is_fortran = *is_fortran;
        layout->shape = *shape;
        return *layout;
    }

private:
    bool accept(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    [[noreturn]] void refuse(std::string_view wanted) const {
        fail(Status::invalid_file, "the .npy header is damaged: expected ", wanted, " at ",
             quote(rest_.substr(0, 20)));
    }

    void expect(std::string_view token) {
        if (!accept(token)) refuse(token);
    }

    std::string_view string() {
        const std::string_view mark = accept("\"") ? "\"" : "'";
        if (mark == "'") expect(mark);
        const std::string_view text = rest_.substr(0, rest_.find(mark));
        rest_.remove_prefix(text.size());
        expect(mark);
        return text;
    }

    NpyLayout element_type() {
        if (accept("[")) fail(Status::invalid_file, "structured arrays are not supported");
        const std::string_view spelling = string();
        const std::string_view code =
            spelling.substr(std::min(spelling.find_first_not_of("<>|="), spelling.size()));
        if (code == "b1" || code == "?") return {.is_boolean = true};
        for (const std::size_t size : {1, 2, 4, 8}) {
            if (code.empty() || code.substr(1) != concat(size)) continue;
            if (const auto type = type_named(concat(code[0], 8 * size))) {
                return {.type = *type, .is_big_endian = size > 1 && spelling[0] == '>'};
            }
        }
        const std::string_view kind = code.starts_with('c')   ? " (complex numbers)"
                                      : code.starts_with('O') ? " (Python objects)"
                                                              : "";
        fail(Status::invalid_file, "the dtype ", quote(spelling), kind,
             " is not supported, only bool, integers and floats of up to 64 bits");
    }

    Shape extents() {
        Shape shape;
        expect("(");
        while (!accept(")")) {
            if (shape.size() == most_dimensions) {
                fail(Status::invalid_file, "the array has more than ", most_dimensions,
                     " dimensions, which is the limit");
            }
            const auto [end, error] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
            if (error != std::errc()) refuse("an extent");
            rest_.remove_prefix(end - rest_.data());
            accept("L");  // Python 2
            accept(",");
        }
        return shape;
    }

    std::string_view rest_;
};

/// Removes everything before the elements from `file`, and returns the dictionary.
std::string_view take_npy_header(std::string_view& file) {
    const auto take = [&](std::size_t size) {
        if (size > file.size()) fail(Status::invalid_file, "the .npy header is truncated");
        const std::string_view taken = file.substr(0, size);
        file.remove_prefix(size);
        return taken;
    };
    if (take(npy_magic.size()) != npy_magic) fail(Status::invalid_file, "not a .npy file");
    const int version = static_cast<unsigned char>(take(2)[0]);
    if (version < 1 || version > 3) {
        fail(Status::invalid_file, ".npy version ", version, " is not supported, only 1 to 3");
    }
    const Type length_type = version == 1 ? Type::u16 : Type::u32;
    const std::size_t length = load_integer(length_type, take(size_of(length_type)).data());
    if (length > longest_npy_header) {
        fail(Status::invalid_file, "the .npy header claims ", length, " bytes, and the limit is ",
             longest_npy_header);
    }
    return take(length);
}

void copy_from_fortran_order(const char* source, const Array& array) {
    const std::size_t element = size_of(array.type);
    Shape strides;
    std::size_t stride = element;
    for (const std::size_t extent : array.shape) {
        strides.push_back(stride);
        stride *= extent;
    }
    Shape position(array.shape.size());
    std::size_t offset = 0;
    for (std::size_t written = 0; written < array.bytes.size(); written += element) {
        std::memcpy(&array.bytes[written], source + offset, element);
        for (std::size_t axis = position.size(); axis-- > 0;) {
            offset += strides[axis];
            if (++position[axis] < array.shape[axis]) break;
            offset -= strides[axis] * array.shape[axis];
            position[axis] = 0;
        }
    }
}

}  // namespace

Array parse_npy(std::string_view file, std::shared_ptr<const void> owner) {
    const NpyLayout layout = NpyHeaderParser(take_npy_header(file)).parse();
    const std::size_t size = byte_size(layout.type, layout.shape);
    if (size > file.size()) {
        fail(Status::invalid_file, "the file is truncated: a ", describe(layout.shape),
             " array of ", layout.type, " needs ", size, " bytes, and ", file.size(),
             " follow the header");
    }
    const bool is_aligned =
        reinterpret_cast<std::uintptr_t>(file.data()) % size_of(layout.type) == 0;
    if (is_aligned && !layout.is_fortran && !layout.is_big_endian) {
        auto* start = reinterpret_cast<std::byte*>(const_cast<char*>(file.data()));
        return {layout.type, layout.shape, {start, size}, std::move(owner), layout.is_boolean};
    }
    Array array = Array::allocate(layout.type, layout.shape);
    array.is_boolean = layout.is_boolean;
    if (layout.is_fortran) {
        copy_from_fortran_order(file.data(), array);
    } else {
        std::memcpy(array.bytes.data(), file.data(), size);
    }
    if (layout.is_big_endian) swap_byte_order(array);
    return array;
}

std::string npy_header(Type type, const Shape& shape, bool is_boolean) {
    require(type != Type::bf16 && type != Type::record, ".npy cannot hold ", type);
    std::string extents;
    for (const std::size_t extent : shape) extents += concat(extents.empty() ? "" : ", ", extent);
    std::string dictionary =
        concat("{'descr': '", size_of(type) == 1 ? '|' : '<', is_boolean ? 'b' : name_of(type)[0],
               size_of(type), "', 'fortran_order': False, 'shape': (", extents,
               shape.size() == 1 ? ",), }" : "), }");
    constexpr std::size_t preamble = npy_magic.size() + 4;
    const std::size_t length = round_up(preamble + dictionary.size() + 1, 64) - preamble;
    dictionary.resize(length - 1, ' ');
    return concat(npy_magic, '\1', '\0', static_cast<char>(length % 256),
                  static_cast<char>(length / 256), dictionary, '\n');
}

}  // namespace clprim::io
