#include <clprim/context.hpp>

#include "api/engine.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "plan/tuning_choice.hpp"
#include "runtime/device_executor.hpp"
#include "runtime/devices.hpp"

namespace clprim {
namespace {

/// The option, else the variable, else the usual place. Empty means none.
std::string chosen_folder(const std::optional<std::string>& option, const char* variable,
                          const std::filesystem::path& usual) {
    if (option) return *option;
    const std::string folder = environment(variable).value_or(usual.string());
    return folder == "off" ? "" : folder;
}

std::shared_ptr<Engine> make_engine(cl_command_queue queue, const ContextOptions& options) {
    require(queue != nullptr, "the queue is null");
    auto executor = std::make_unique<DeviceExecutor>(
        queue, chosen_folder(options.cache_folder, "CLPRIM_CACHE_DIR", user_cache_folder()));
    Profile profile = device_profile(executor->device().handle);
    if (!options.profile.empty()) profile = fit_profile(named_profile(options.profile), profile);
    const TuningChoice chosen =
        options.reproducible
            ? TuningChoice{}
            : choose_tuning(tuning_folder(options), shipped_tunings(), executor->device(), profile);
    auto engine = std::make_shared<Engine>(
        std::move(executor), make_target(profile, options.reproducible, chosen.tuning));
    if (!chosen.complaint.empty()) engine->add_note(chosen.complaint);
    return engine;
}

}  // namespace

std::string tuning_folder(const ContextOptions& options) {
    return chosen_folder(options.tuning_folder, "CLPRIM_TUNING_DIR", user_configuration_folder());
}

Context Context::open(const ContextOptions& options) {
    // A misspelt profile is bad input even on a machine with no device.
    if (!options.profile.empty()) named_profile(options.profile);
    return Context(open_queue(choose_device(options.device)).get(), options);
}

Context::Context(cl_command_queue queue, const ContextOptions& options)
    : engine_(make_engine(queue, options)) {}

Context::Context(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

const Device& Context::device() const { return Engine::of(*this).device_executor().device(); }

ContextState Context::state() const {
    const Engine& engine = Engine::of(*this);
    const auto target = engine.target();
    return {target->profile.name, std::string(name_of(target->profile.dialect)),
            target->tuning.origin, engine.notes()};
}

cl_context Context::opencl_context() const { return Engine::of(*this).device_executor().context(); }

cl_command_queue Context::queue() const { return Engine::of(*this).device_executor().queue(); }

void Context::finish() const { check(clFinish(queue()), "clFinish"); }

}  // namespace clprim
