#pragma once

// A kernel with its helpers inlined and its vectors split into scalars. A pointer is two
// registers: the number of an object and a byte offset into it.

#include <map>

#include "verify/ir/operation.hpp"
#include "verify/result.hpp"

namespace clprim::verify {

using Register = std::uint32_t;
using Index = std::uint32_t;

constexpr Register false_register = 0;  ///< Also stands for an unused operand.
constexpr Register true_register = 1;
constexpr unsigned object_width = 16;
constexpr Index null_object = 0;

enum class Space : std::uint8_t { local, global, constant, item };
enum class Number : std::uint8_t { unsigned_integer, signed_integer, real, other };

/// The type of a buffer's elements or of an argument: `size` bytes of scalars.
struct ElementType {
    std::uint64_t size = 1;
    unsigned scalar_size = 1;
    Number number = Number::other;
};

struct Object {
    std::string name;
    Space space = Space::item;
    Register id = false_register;
    ElementType element;
    std::optional<std::uint64_t> size;
    std::vector<std::uint8_t> contents;  ///< At launch, where they are known.
    bool is_input = false;               ///< The host fills it.
    // Filled in by `bind`.
    bool is_written = false;
    bool has_waiver = false;
    bool values_matter = false;     ///< What it holds can change an address, a branch or a check.
    bool atomics_commute = true;    ///< Its atomics leave the same value in every order.
    std::uint64_t granularity = 0;  ///< A power of two that divides the size of every access.
    /// What __requires allows some members or elements to hold at launch, by offset and size.
    std::map<std::pair<Bits, unsigned>, Range> required;

    [[nodiscard]] bool is_shared() const { return space <= Space::global; }
};

enum class Action : std::uint8_t {
    compute,
    arbitrary,  ///< Any value: that of an uninitialised variable, or an undefined result.
    load,
    store,
    atomic,  ///< Combines operand 0 into memory; `compare_exchange` expects operand 1.
    barrier,
    fence,
    require,
    check,
    unmodelled,  ///< Where operand 0 holds, the kernel does what `text` says.
};

enum class Atomic : std::uint8_t { combine, exchange, compare_exchange };

/// One scalar of a load or store, `at` bytes into the access.
struct Part {
    Register value;
    std::uint32_t at;
};

struct Instruction {
    Action action = Action::compute;
    Operation operation;
    Register result = false_register;
    std::array<Register, 3> operands{};
    Index location = 0;

    Register object = false_register;
    Register offset = false_register;  ///< 64 bits wide.
    std::vector<Index> objects;        ///< All that `object` can be.
    std::uint32_t size = 0;
    std::vector<Part> parts;
    Atomic atomic = Atomic::combine;
    bool is_volatile = false;
    bool is_waived = false;
    bool in_precondition = false;  ///< Reads the launch's initial memory, and is no access.
    bool steers = false;           ///< An atomic whose result can decide a branch.

    std::array<bool, 2> fences{};  ///< By `Space`: local, global.
    bool orders_loads = true;
    bool orders_stores = true;
    std::string text;

    [[nodiscard]] bool is_access() const {
        return action >= Action::load && action <= Action::atomic;
    }
    [[nodiscard]] bool writes() const {
        return action == Action::store || action == Action::atomic;
    }
    [[nodiscard]] bool fences_space(Space space) const {
        return fences.at(static_cast<std::size_t>(space));
    }
};

/// Edges write `staged`, and entering the block copies it to `result`.
struct Phi {
    Register result;
    Register staged;
    std::string counter;  ///< The variable's name, if a loop steps it by arithmetic.
};

struct Edge {
    Register condition;
    Index target;
    std::vector<Register> values;  ///< One for each of the target's phis.
};

struct Block {
    std::vector<Phi> phis;
    std::vector<Instruction> instructions;
    std::vector<Edge> edges;
    bool returns = false;
    std::optional<Index> heads;    ///< The loop that starts here.
    std::optional<Index> rejoins;  ///< An earlier block that the very same work-items run.
};

/// The blocks from `header` up to `end`.
struct Loop {
    Index header;
    Index end;
    Index location;
};

struct Parameter {
    std::string name;
    ElementType element;
    bool is_pointer = false;
    std::optional<Index> object;    ///< For a pointer, or a structure passed by value.
    std::vector<Register> scalars;  ///< Otherwise.
};

/// A value that is the same for the whole launch.
struct Argument {
    std::string name;  ///< Empty for the hidden address of a buffer.
    Register value;
    Number number;
    Range range;
};

struct Shape {
    Triple local{1, 1, 1};
    Triple groups{1, 1, 1};
    unsigned dimensions = 1;

    [[nodiscard]] std::uint64_t group_size() const { return local[0] * local[1] * local[2]; }
    [[nodiscard]] std::uint64_t group_count() const { return groups[0] * groups[1] * groups[2]; }
};

/// The coordinates of the `index`th cell of a grid, the first varying fastest.
constexpr Triple coordinates(std::uint64_t index, const Triple& grid) {
    return {index % grid[0], index / grid[0] % grid[1], index / grid[0] / grid[1]};
}

struct Program {
    std::string name;
    unsigned address_bits = 64;
    std::vector<std::uint8_t> widths;  ///< By register.
    std::vector<std::pair<Register, Bits>> constants;
    /// Every edge goes forward, or back to the header of a loop that holds it.
    std::vector<Block> blocks;
    std::vector<Loop> loops;
    std::vector<Object> objects;
    std::vector<Parameter> parameters;
    std::vector<Argument> arguments;
    std::vector<Location> locations;
    std::array<Register, 3> local_id{}, group_id{}, local_size{}, group_count{};
    Register dimensions = false_register;
    std::optional<Triple> required_local;
    std::optional<Finding> stub;  ///< One that shows in the text alone.
    Shape shape;                  ///< Filled in by `bind`.

    [[nodiscard]] const Location& where(const Instruction& instruction) const {
        return locations[instruction.location];
    }
    /// Whether an instruction of the blocks from `first` up to `end` passes the test.
    template <typename Test>
    [[nodiscard]] bool any_of(Test test, Index first = 0, Index end = ~Index{0}) const {
        for (Index block = first; block < end && block < blocks.size(); ++block) {
            for (const Instruction& instruction : blocks[block].instructions) {
                if (test(instruction)) return true;
            }
        }
        return false;
    }
    [[nodiscard]] bool has(Action action, Index first = 0, Index end = ~Index{0}) const {
        return any_of([&](const Instruction& each) { return each.action == action; }, first, end);
    }
    [[nodiscard]] bool has_steering_atomic() const {
        return any_of([](const Instruction& each) { return each.steers; });
    }
};

/// Sets `rejoins` in every block.
void find_rejoins(Program& program);

/// Drops the arithmetic and branches that cannot change an address, a barrier or a check, and
/// sets `values_matter` and `steers`.
void prune(Program& program);

}  // namespace clprim::verify
