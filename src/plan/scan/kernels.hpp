#pragma once

#include <string_view>

#include "plan/scan/problem.hpp"

namespace clprim::scans {

/// The option bits of kernels/scan/job.cl that depend on the plan rather than on the problem.
enum PlanOption : std::uint32_t { streaming = 64, prefixed = 128, shifted = 256 };

/// How each row is cut.
struct Cut {
    std::size_t stretch_length;
    std::size_t stretches;
};

/// With the parameters of kernels/scan/value.cl and job.cl.
Recipe scan_recipe(std::string_view root, const Problem& problem, const Target& target,
                   std::size_t group_size);

/// The arguments for JOB_PARAMETERS, and then `more`.
std::vector<Argument> job_arguments(const Problem& problem, const Profile& profile, const Cut& cut,
                                    std::uint32_t plan_options, std::vector<Argument> more);

/// A value for a parameter of type `Index4`. Its parts wrap like `Index`.
Scalar index4_argument(const std::array<std::size_t, 4>& values, const Profile& profile);

/// The argument for `sums`: scratch where rows are cut, and otherwise a buffer that goes unread.
Argument add_sums(Plan& plan, const Problem& problem, const Cut& cut, bool is_cut);

/// The shortest stretch whose slots in `sums` stay under 2 % of the output.
std::size_t least_stretch(const Problem& problem);

/// Whether neighbouring rows are closer in memory than the elements of one row.
bool lies_in_columns(const Problem& problem);

Plan plan_for_cpu(const Problem& problem, const Target& target);
Plan plan_for_gpu(const Problem& problem, const Target& target);

}  // namespace clprim::scans
