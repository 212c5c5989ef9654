#pragma once

#include <functional>
#include <memory>

#include "plan/plan.hpp"
#include "plan/target.hpp"

namespace clprim {

/// A reference to any primitive's problem: a copyable, ordered struct that holds all that its plan
/// depends on, with a function `Plan make_plan(const Problem&, const Target&)`.
class AnyProblem {
public:
    template <typename Problem>
    explicit AnyProblem(const Problem& problem) : kind_(&kind_of<Problem>), value_(&problem) {}

    /// One that owns a copy of the problem.
    [[nodiscard]] AnyProblem kept() const {
        AnyProblem copy = *this;
        copy.owner_ = kind_->copy(value_);
        copy.value_ = copy.owner_.get();
        return copy;
    }

    [[nodiscard]] Plan plan(const Target& target) const { return kind_->plan(value_, target); }

    bool operator<(const AnyProblem& other) const {
        return kind_ == other.kind_ ? kind_->less(value_, other.value_)
                                    : std::less<>()(kind_, other.kind_);
    }

private:
    struct Kind {
        bool (*less)(const void*, const void*);
        std::shared_ptr<const void> (*copy)(const void*);
        Plan (*plan)(const void*, const Target&);
    };

    template <typename Problem>
    static constexpr Kind kind_of{
        [](const void* left, const void* right) {
            return *static_cast<const Problem*>(left) < *static_cast<const Problem*>(right);
        },
        [](const void* problem) -> std::shared_ptr<const void> {
            return std::make_shared<Problem>(*static_cast<const Problem*>(problem));
        },
        [](const void* problem, const Target& target) {
            return make_plan(*static_cast<const Problem*>(problem), target);
        },
    };

    const Kind* kind_;
    const void* value_;
    std::shared_ptr<const void> owner_;
};

}  // namespace clprim
