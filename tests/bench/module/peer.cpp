#include "bench/job.hpp"

namespace {

void offer_by_size(const clprim::bench::Job& job,
                   std::vector<clprim::bench::Contender>& contenders) {
    contenders.push_back({"current", std::to_string(job.task.columns)});
}

}  // namespace

CLPRIM_PEER(offer_by_size)
