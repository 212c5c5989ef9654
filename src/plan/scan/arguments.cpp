#include <algorithm>

#include "plan/scan/kernels.hpp"

namespace clprim::scans {
namespace {

/// The option bits of kernels/scan/job.cl that the problem decides.
std::uint32_t problem_options(const Problem& problem) {
    return (problem.reverse ? 1U : 0U) | (problem.exclusive ? 2U : 0U) |
           (problem.initial ? 4U : 0U) | (problem.has_carry ? 8U : 0U) |
           (problem.has_total ? 16U : 0U) | (problem.mark_before ? 32U : 0U);
}

Scalar spacing_argument(const Problem& problem, std::size_t slot, const Profile& profile) {
    Spacing spacing = problem.spacings[slot];
    if (problem.reverse && problem.length > 0) {
        spacing.first += (problem.length - 1) * spacing.step;
        spacing.step = 0 - spacing.step;
    }
    return index4_argument({spacing.first, spacing.outer, spacing.step, spacing.inner}, profile);
}

void add_given(std::vector<Argument>& arguments, const Code& code, const Profile& profile) {
    std::size_t slot = buffer_slots;
    for (const Given& given : code.arguments) {
        if (given.value) continue;
        arguments.emplace_back(OperandArgument{slot++});
        arguments.emplace_back(index_argument(given.offset, profile));
    }
    for (const Given& given : code.arguments) {
        if (given.value) arguments.emplace_back(*given.value);
    }
}

}  // namespace

Scalar index4_argument(const std::array<std::size_t, 4>& values, const Profile& profile) {
    std::array<std::uint64_t, 4> wide{};
    std::array<std::uint32_t, 4> narrow{};
    for (std::size_t part = 0; part < values.size(); ++part) {
        wide[part] = values[part];
        narrow[part] = static_cast<std::uint32_t>(values[part]);
    }
    return profile.address_bits == 64 ? Scalar::record(wide) : Scalar::record(narrow);
}

std::vector<Argument> job_arguments(const Problem& problem, const Profile& profile, const Cut& cut,
                                    std::uint32_t plan_options, std::vector<Argument> more) {
    std::vector<Argument> arguments;
    for (std::size_t slot = 0; slot < buffer_slots; ++slot) {
        arguments.emplace_back(OperandArgument{slot});
    }
    for (std::size_t slot = 0; slot < spaced_slots; ++slot) {
        arguments.emplace_back(spacing_argument(problem, slot, profile));
    }
    arguments.emplace_back(index4_argument(
        {problem.outer, problem.length, problem.inner, cut.stretch_length}, profile));
    arguments.emplace_back(index_argument(cut.stretches, profile));
    arguments.emplace_back(uint_argument(problem_options(problem) | plan_options));
    constexpr std::array<std::byte, max_record_size> zeros{};
    arguments.emplace_back(
        problem.initial.value_or(Scalar(problem.running.type, zeros.data(), problem.running.size)));
    if (problem.code) add_given(arguments, *problem.code, profile);
    std::move(more.begin(), more.end(), std::back_inserter(arguments));
    return arguments;
}

Argument add_sums(Plan& plan, const Problem& problem, const Cut& cut, bool is_cut) {
    if (!is_cut) return OperandArgument{in_slot};
    return plan.add_scratch(problem.rows() * (cut.stretches + 1) * problem.partial_size());
}

}  // namespace clprim::scans
