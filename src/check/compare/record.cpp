#include "check/compare/record.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "api/engine.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

std::string digest_of_values(HostArray values) {
    for (std::size_t index = 0; is_float(values.type) && index < values.size(); ++index) {
        if (std::isnan(values.real(index)))
            std::memset(values.at(index), 0xff, values.element_size);
    }
    return digest(values.bytes);
}

OutputRecord record_output(const HostArray& result, std::size_t samples) {
    OutputRecord record{result.size(), digest_of_values(result)};
    // A caller's own struct has no text form, so only its digest is kept.
    const std::size_t count = result.type == Type::record ? 0 : std::min(samples, result.size());
    record.values = HostArray(result.type, {count}, 1);
    for (std::size_t sample = 0; sample < count; ++sample) {
        const std::size_t index = count == 1 ? 0 : sample * (result.size() - 1) / (count - 1);
        record.indices.push_back(index);
        std::memcpy(record.values.at(sample), result.at(index), result.element_size);
    }
    return record;
}

}  // namespace

std::string RunRecord::label() const {
    return printable(
        concat(device, " (", reproducible ? "reproducible" : concat(profile, ", ", dialect), ")"));
}

const CaseRecord* RunRecord::find(std::string_view name) const {
    const auto found = std::find_if(cases.begin(), cases.end(),
                                    [&](const CaseRecord& each) { return each.name == name; });
    return found == cases.end() ? nullptr : &*found;
}

std::string_view name_of(Outcome::Verdict verdict) {
    using Verdict = Outcome::Verdict;
    return verdict == Verdict::passed   ? "passed"
           : verdict == Verdict::failed ? "failed"
                                        : "skipped";
}

RunRecord start_run(const Context& context) {
    const Device& device = context.device();
    const ContextState state = context.state();
    return {device.name,   device.platform, device.driver,
            state.profile, state.dialect,   Engine::of(context).target()->reproducible};
}

CaseRecord record_case(const Case& checked, const Outcome& outcome, std::size_t samples) {
    CaseRecord record{checked.name, seed_of(checked), outcome.verdict, outcome.detail};
    for (const CheckedOutput& output : outcome.outputs)
        record.outputs.push_back(record_output(output.result, samples));
    return record;
}

}  // namespace clprim
