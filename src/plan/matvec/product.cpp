#include <algorithm>

#include "base/numbers.hpp"
#include "plan/matvec/method.hpp"

namespace clprim::matvec_detail {
namespace {

constexpr OperandArgument x_slot{0};
constexpr OperandArgument y_slot{1};
constexpr OperandArgument bias_slot{2};
constexpr std::size_t first_weight_slot = 3;

/// A launch of more would near a watchdog's 2 s on a slow card.
constexpr std::size_t max_launch_products = std::size_t{1} << 36;
constexpr std::size_t max_launch_vectors = 1024;

/// The vectors and columns that some launches take, one for each part of the weights.
struct Slab {
    std::size_t first_vector;
    std::size_t vectors;
    std::size_t first_column;
    std::size_t columns;
};

class ProductPlanner {
public:
    ProductPlanner(const ProductProblem& problem, const Target& target)
        : problem_(problem), profile_(target.profile), method_(choose_method(problem, target)) {}

    Plan make() {
        const std::size_t columns = problem_.weights.columns;
        const std::size_t widest = std::min(columns, method_.slab_columns);
        const std::size_t batch = launch_vectors(widest);
        if (arranges()) {
            arranged_ = plan_.add_scratch(arranged_count({0, batch, 0, widest}) *
                                          method_.arranged_piece_bytes);
        }
        for (std::size_t vector = 0; vector < problem_.vectors; vector += batch) {
            // Weights of no columns still write y.
            for (std::size_t column = 0; column == 0 || column < columns;
                 column += method_.slab_columns) {
                add_slab({vector, std::min(batch, problem_.vectors - vector), column,
                          std::min(widest, columns - column)});
            }
        }
        return std::move(plan_);
    }

private:
    [[nodiscard]] bool arranges() const { return method_.arranged_piece_bytes != 0; }

    [[nodiscard]] std::size_t arranged_pieces(std::size_t columns) const {
        return round_up(columns, method_.arranged_columns) / piece_values;
    }

    [[nodiscard]] std::size_t arranged_count(const Slab& slab) const {
        return round_up(slab.vectors, method_.group_vectors) * arranged_pieces(slab.columns);
    }

    [[nodiscard]] std::size_t launch_vectors(std::size_t columns) const {
        const std::size_t products = problem_.weights.rows_in(0) * std::max(columns, piece_values);
        std::size_t most = std::min(max_launch_vectors, max_launch_products / products);
        if (arranges()) {
            most = std::min<std::size_t>(
                most,
                profile_.max_buffer / (arranged_pieces(columns) * method_.arranged_piece_bytes));
        }
        most = std::max(most - most % method_.group_vectors, method_.group_vectors);
        return std::min(most, problem_.vectors);
    }

    [[nodiscard]] Scalar index(std::size_t value) const { return index_argument(value, profile_); }

    [[nodiscard]] std::vector<Argument> input_arguments(const Slab& slab) const {
        const Spacing& x = problem_.x;
        return {x_slot,
                index(x.offset + slab.first_vector * x.pitch + slab.first_column * x.stride),
                index(x.pitch),
                index(x.stride),
                uint_argument(slab.vectors),
                uint_argument(slab.columns)};
    }

    [[nodiscard]] std::vector<Argument> output_arguments(const Slab& slab, std::size_t part) const {
        const std::size_t row = part * problem_.weights.part_rows;
        const Spacing& y = problem_.y;
        const Spacing bias = problem_.bias.value_or(Spacing{});
        const bool add_bias = problem_.bias && slab.first_column == 0;
        const bool add_y = problem_.accumulate || slab.first_column > 0;
        return {y_slot,
                index(y.offset + slab.first_vector * y.pitch + row * y.stride),
                index(y.pitch),
                index(y.stride),
                bias_slot,
                index(bias.offset + row * bias.stride),
                index(bias.stride),
                uint_argument((add_bias ? 1 : 0) + (add_y ? 2 : 0))};
    }

    void launch(std::string_view kernel, std::size_t groups,
                std::initializer_list<std::vector<Argument>> lists) {
        std::vector<Argument> arguments;
        for (const auto& list : lists) arguments.insert(arguments.end(), list.begin(), list.end());
        plan_.add_launch(method_.recipe, kernel, linear_grid(groups, method_.group_size, profile_),
                         std::move(arguments));
    }

    void add_slab(const Slab& slab) {
        std::vector<Argument> x = input_arguments(slab);
        if (arranges()) {
            const Scalar pieces = uint_argument(arranged_pieces(slab.columns));
            const std::size_t count = arranged_count(slab);
            launch("arrange", divide_up(count, method_.group_size),
                   {x, {pieces, uint_argument(count), arranged_}});
            x = {arranged_, pieces, uint_argument(slab.vectors), uint_argument(slab.columns)};
        }
        const WeightLayout& weights = problem_.weights;
        for (std::size_t part = 0; part < weights.parts(); ++part) {
            const std::size_t groups = divide_up(weights.rows_in(part), method_.group_rows) *
                                       divide_up(slab.vectors, method_.group_vectors);
            launch(method_.kernel, groups,
                   {matrix_arguments(weights, part, first_weight_slot),
                    {uint_argument(slab.first_column / piece_values)},
                    x,
                    output_arguments(slab, part),
                    method_.own_arguments});
        }
    }

    const ProductProblem& problem_;
    const Profile& profile_;
    Method method_;
    Plan plan_;
    ScratchArgument arranged_{};
};

}  // namespace

Plan make_plan(const ProductProblem& problem, const Target& target) {
    if (problem.vectors == 0 || problem.weights.rows == 0) return {};
    return ProductPlanner(problem, target).make();
}

}  // namespace clprim::matvec_detail
