#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/profile.hpp"

namespace clprim::test {

/// A card that LLVM has a back end for.
struct Card {
    enum class Family { r600, amdgcn, ptx };

    std::string name;
    Profile profile;
    Family family;
    std::vector<std::string> flags;
    std::string library;
    std::size_t max_registers;
};

std::vector<Card> cards();

/// The most that any kernel of a program uses.
struct Resources {
    std::size_t registers = 0;
    std::size_t local_bytes = 0;
    /// Private memory that did not stay in registers.
    std::size_t spilled_bytes = 0;
};

struct Compiled {
    /// The compiler's output where it failed, or the name of an unresolved call.
    std::string failure;
    Resources resources;
};

/// Successes are kept on disk, so an unchanged program costs nothing the next time.
Compiled compile_for(const Card& card, const std::string& source, int language);

}  // namespace clprim::test
