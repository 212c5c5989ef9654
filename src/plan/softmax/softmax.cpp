#include "plan/softmax/softmax.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "plan/softmax/method.hpp"

namespace clprim {
namespace softmax_detail {
namespace {

std::size_t summary_bytes(const SoftmaxProblem& problem, const Profile& profile) {
    return size_of(real_type(problem.first.type)) * (problem.backward ? 1 : 2) *
           (profile.body == Body::cpu ? vector_width : 1);
}

class Planner {
public:
    Planner(const SoftmaxProblem& problem, const Target& target)
        : problem_(problem),
          target_(target),
          profile_(target.profile),
          rows_(rows_of(problem)),
          method_(choose_method(problem, rows_, target)) {}

    Plan plan() && {
        for (const Place& origin : rows_.origins) {
            switch (method_.kernel) {
                case Method::Kernel::held:
                    launch("held", "softmax_held", row_groups(), origin, {});
                    break;
                case Method::Kernel::swept:
                    launch("swept", "softmax_swept", row_groups(), origin, {});
                    break;
                case Method::Kernel::split:
                    launch_split(origin);
                    break;
                case Method::Kernel::rescaled: {
                    const std::size_t blocks =
                        divide_up(rows_.along.count, method_.items * vector_width);
                    launch("cpu/rescaled", "softmax_rescaled", rows_.count(), origin,
                           {LocalArgument{blocks * vector_width * size_of(real())}});
                    break;
                }
                case Method::Kernel::pipeline:
                    launch("cpu/pipeline", "softmax_pipeline",
                           divide_up(rows_.count(), method_.stretch), origin,
                           {LocalArgument{rows_.along.count * size_of(real())},
                            index_argument(method_.stretch, profile_)});
                    break;
            }
        }
        return std::move(plan_);
    }

private:
    [[nodiscard]] bool on_cpu() const { return profile_.body == Body::cpu; }
    [[nodiscard]] Type real() const { return real_type(problem_.first.type); }

    [[nodiscard]] std::size_t teams() const {
        if (!on_cpu() || !method_.across) return rows_.count();
        return divide_up(rows_.inner.count, vector_width) * rows_.middle.count * rows_.outer.count;
    }

    [[nodiscard]] std::size_t row_groups() const {
        return divide_up(teams(), method_.group_size / method_.members);
    }

    void add_types(Recipe& recipe) const {
        const Type stored = problem_.first.type;
        const Type second = problem_.second ? problem_.second->type : stored;
        const auto add = [&](std::string_view name, Type type, std::initializer_list<int> widths) {
            recipe.type(name, opencl_type(type));
            for (const int width : widths)
                recipe.type(concat(name, width), concat(opencl_type(type), width));
        };
        add("Stored", stored, {4, 16});
        add("Second", second, {16});
        add("Real", real(), {2, 4, 8, 16});
        recipe.constant("DOUBLES", stored == Type::f64)
            .symbol("FROM_STORED", concat("from_", stored))
            .symbol("FROM_SECOND", concat("from_", second))
            .symbol("TO_STORED", concat("to_", stored));
    }

    [[nodiscard]] Recipe recipe(std::string_view file) const {
        const bool masked = problem_.second && !problem_.backward;
        const bool boolean = masked && problem_.second->type == Type::u8;
        const bool contiguous =
            method_.across ? on_cpu() && is_contiguous(rows_.inner) : is_contiguous(rows_.along);
        // Only there is a multiplication saved worth a program of its own.
        const bool arithmetic_bound = method_.kernel == Method::Kernel::pipeline ||
                                      method_.kernel == Method::Kernel::rescaled;
        Recipe recipe = make_recipe(concat("softmax/", file, ".cl"), target_, method_.group_size);
        add_types(recipe);
        recipe.constant("LOG", problem_.log)
            .constant("SCALED", !arithmetic_bound || problem_.scale != Scalar(1.0F))
            .constant("HAS_SECOND", problem_.second.has_value())
            .constant("BOOLEAN_MASK", boolean)
            .constant("ADDED_MASK", masked && !boolean)
            .constant("CAUSAL", problem_.last_key.has_value())
            .constant("ACROSS", method_.across)
            .constant("CONTIGUOUS", contiguous)
            .constant("MEMBERS", static_cast<std::int64_t>(method_.members))
            .constant("ITEMS", static_cast<std::int64_t>(method_.items))
            .choose("softmax/operation.cl",
                    problem_.backward ? "softmax/backward.cl" : "softmax/forward.cl")
            .choose("softmax/chunk.cl", on_cpu() ? "softmax/cpu/chunk.cl" : "softmax/gpu/chunk.cl");
        if (on_cpu())
            return recipe.constant("FETCH_BYTES", static_cast<std::int64_t>(fetch_bytes(target_)));
        return recipe.constant("FOURS", contiguous && may_move_fours(problem_, target_));
    }

    void launch(std::string_view file, std::string_view kernel, std::size_t groups,
                const Place& origin, std::initializer_list<Argument> further) {
        std::vector<Argument> arguments{OperandArgument{0}, OperandArgument{1}, OperandArgument{2}};
        for (const Place& place : {origin, rows_.along.stride, rows_.inner.stride,
                                   rows_.middle.stride, rows_.outer.stride})
            arguments.emplace_back(place_argument(place, profile_));
        for (const std::size_t count :
             {rows_.inner.count, rows_.middle.count, rows_.count(), rows_.along.count})
            arguments.emplace_back(index_argument(count, profile_));
        arguments.insert(arguments.end(), {problem_.scale, uint_argument(method_.bulk ? 1 : 0)});
        arguments.insert(arguments.end(), further);
        plan_.add_launch(recipe(file), kernel, linear_grid(groups, method_.group_size, profile_),
                         std::move(arguments));
    }

    void launch_split(const Place& origin) {
        const std::size_t segments = divide_up(rows_.along.count, method_.segment);
        const std::size_t row_summaries = divide_up(problem_.row_length, method_.segment);
        const bool whole = problem_.stage == SoftmaxProblem::Stage::whole;
        if (whole && plan_.scratch_bytes.empty())
            plan_.add_scratch(teams() * row_summaries * summary_bytes(problem_, profile_));
        const Argument summaries = whole ? Argument(ScratchArgument{0}) : OperandArgument{3};
        const auto pass = [&](std::string_view kernel) {
            launch(
                "split", kernel, row_groups() * segments, origin,
                {summaries, uint_argument(method_.segment), uint_argument(segments),
                 uint_argument(row_groups()), uint_argument(problem_.part_start / method_.segment),
                 uint_argument(row_summaries)});
        };
        if (problem_.stage != SoftmaxProblem::Stage::finish) pass("softmax_summarise");
        if (problem_.stage != SoftmaxProblem::Stage::summarise) pass("softmax_finish");
    }

    const SoftmaxProblem& problem_;
    const Target& target_;
    const Profile& profile_;
    Rows rows_;
    Method method_;
    Plan plan_;
};

}  // namespace
}  // namespace softmax_detail

Plan make_plan(const SoftmaxProblem& problem, const Target& target) {
    return softmax_detail::Planner(problem, target).plan();
}

SoftmaxSegments softmax_segments(const SoftmaxProblem& part, const Target& target) {
    using namespace softmax_detail;
    const std::size_t length = choose_method(part, rows_of(part), target).segment;
    return {length, divide_up(part.row_length, length) * summary_bytes(part, target.profile)};
}

}  // namespace clprim
