#include "plan/table/table.hpp"

#include <array>

#include "base/numbers.hpp"
#include "plan/table/pass.hpp"
#include "plan/table/transpose.hpp"

namespace clprim::imaging {
namespace {

constexpr OperandArgument first_operand{0};
constexpr OperandArgument second_operand{1};
constexpr OperandArgument third_operand{2};

void add_classic(Plan& plan, const TableProblem& problem, const Target& target) {
    const TablePiece& piece = problem.piece;
    const Type type = without_sign(piece.sum_type);
    const std::size_t pixel_bytes = piece.channels * size_of(type);
    const Extent turned{piece.extent.images, piece.extent.columns, piece.extent.rows};
    const Spacing spacing = dense_spacing(turned, pixel_bytes);
    const ScratchArgument columns = plan.add_scratch(turned.pixels() * pixel_bytes);
    const TablePiece column_scan{type,  type,  turned,  piece.channels,
                                 false, false, spacing, spacing};

    add_pass(plan, {problem, false, first_operand, second_operand, third_operand}, target);
    add_transpose(plan, {piece.extent, pixel_bytes, piece.table, spacing}, second_operand, columns,
                  target);
    add_pass(plan, {{column_scan}, false, columns, columns, third_operand}, target);
    add_transpose(plan, {turned, pixel_bytes, spacing, piece.table}, columns, second_operand,
                  target);
}

/// For the kernels that read a table and no pixels.
void add_table_tasks(Plan& plan, std::string_view root, std::string_view kernel, Type type,
                     std::size_t tasks, const Arguments& arguments, const Target& target) {
    const Profile& profile = target.profile;
    const std::size_t group_size = std::min<std::size_t>(64, profile.max_group_size);
    plan.add_launch(with_sums(make_recipe(root, target, group_size), Type::u8, type, profile),
                    kernel, task_grid(tasks, group_size, profile), arguments.list());
}

}  // namespace

Arguments piece_arguments(const TablePiece& piece, const Argument& pixels, const Profile& profile) {
    return Arguments(profile)
        .images(pixels, piece.pixels, size_of(piece.pixel_type))
        .counts({piece.top_margin, piece.left_margin ? piece.channels : 0, piece.width(),
                 piece.extent.images});
}

Plan make_plan(const TableProblem& problem, const Target& target) {
    Plan plan;
    if (problem.method == TableMethod::classic) {
        add_classic(plan, problem, target);
    } else {
        add_pass(plan, {problem, true, first_operand, second_operand, third_operand}, target);
    }
    return plan;
}

Plan make_plan(const TiltedProblem& problem, const Target& target) {
    const Profile& profile = target.profile;
    const TablePiece& piece = problem.piece;
    const auto [group_size, lines] = line_geometry(profile);
    Recipe recipe = with_sums(make_recipe("table/tilted.cl", target, group_size), piece.pixel_type,
                              piece.sum_type, profile);
    recipe.constant("LINES", lines);

    constexpr std::array<std::string_view, 3> sweeps{"sweep_right", "sweep_left", "sweep_down"};
    Plan plan;
    for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
        const std::size_t lean = sweep < 2 ? (piece.extent.rows - 1) * piece.channels : 0;
        const std::size_t tasks = piece.extent.images * divide_up(piece.width() + lean, lines);
        const auto state_row = [&](bool odd) {
            return (2 * sweep + (odd ? 1 : 0)) * piece.width();
        };
        plan.add_launch(recipe, sweeps.at(sweep), task_grid(tasks, group_size, profile),
                        piece_arguments(piece, first_operand, profile)
                            .counts({piece.extent.rows, piece.channels})
                            .images(second_operand, piece.table, size_of(piece.sum_type))
                            .buffer(third_operand)
                            .counts({problem.resumes, state_row(!problem.odd_strip), problem.saves,
                                     state_row(problem.odd_strip)})
                            .list());
    }
    return plan;
}

Plan make_plan(const EdgeProblem& problem, const Target& target) {
    const Extent& extent = problem.extent;
    const std::size_t width = extent.columns * problem.channels;
    Spacing edge = problem.edge;
    if (problem.is_row) edge.row_stride = 0;
    Arguments arguments(target.profile);
    arguments.images(first_operand, edge, size_of(problem.type))
        .counts({problem.is_row ? width : problem.channels})
        .images(second_operand, problem.table, size_of(problem.type))
        .counts({extent.images, extent.rows, width});
    Plan plan;
    add_table_tasks(plan, "table/edge.cl", "add_edge", problem.type,
                    extent.pixels() * problem.channels, arguments, target);
    return plan;
}

Plan make_plan(const RectangleProblem& problem, const Target& target) {
    const auto& [first, size] = problem.piece;
    // A table without padding has no entry for edge 0.
    const std::size_t first_edge = problem.padded ? 0 : 1;
    Arguments arguments(target.profile);
    arguments.images(first_operand, problem.table, size_of(problem.type))
        .indices({first.rows + first_edge, size.rows, first.columns + first_edge, size.columns,
                  problem.image.rows, problem.image.columns})
        .counts({problem.channels, size.images})
        .images(second_operand, problem.rectangles, sizeof(std::uint32_t))
        .counts({problem.count, problem.signed_rectangles})
        .images(third_operand, problem.sums, size_of(problem.type))
        .counts({first.rows > 0 || first.columns > 0});
    Plan plan;
    add_table_tasks(plan, "table/rectangles.cl", "sum_rectangles", problem.type,
                    size.images * problem.count, arguments, target);
    return plan;
}

}  // namespace clprim::imaging
