#include <clprim/type.hpp>

#include <array>

#include "base/text.hpp"

namespace clprim {
namespace {

struct TypeFacts {
    std::string_view name;
    std::size_t size;
};

// In the order of `Type`.
constexpr std::array<TypeFacts, 13> type_facts{{
    {"u8", 1},
    {"u16", 2},
    {"u32", 4},
    {"u64", 8},
    {"i8", 1},
    {"i16", 2},
    {"i32", 4},
    {"i64", 8},
    {"f16", 2},
    {"bf16", 2},
    {"f32", 4},
    {"f64", 8},
    {"record", 0},
}};

const TypeFacts& facts_of(Type type) {
    const auto index = static_cast<std::size_t>(type);
    require(index < type_facts.size(), "type ", static_cast<int>(type), " is not an element type");
    return type_facts[index];
}

}  // namespace

std::size_t size_of(Type type) { return facts_of(type).size; }

std::string_view name_of(Type type) { return facts_of(type).name; }

std::optional<Type> type_named(std::string_view name) {
    for (std::size_t index = 0; index < type_facts.size(); ++index) {
        if (type_facts[index].name == name && type_facts[index].size != 0) {
            return static_cast<Type>(index);
        }
    }
    return std::nullopt;
}

}  // namespace clprim
