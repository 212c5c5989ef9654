#include "plan/tuning.hpp"

#include "plan/matvec/problem.hpp"
#include "plan/scan/problem.hpp"
#include "plan/softmax/softmax.hpp"
#include "plan/table/table.hpp"

namespace clprim {

std::vector<Knob> knobs_for(const Profile& profile) {
    std::vector<Knob> knobs = scans::knobs(profile);
    matvec_detail::add_knobs(profile, knobs);
    for (Knob& knob : softmax_knobs(profile)) knobs.push_back(std::move(knob));
    imaging::add_table_knobs(profile, knobs);
    return knobs;
}

}  // namespace clprim
