#include "cli/options.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "plan/profile.hpp"

namespace clprim::cli {

std::vector<Parameter> device_parameters() {
    std::string profiles;
    for (const Profile& profile : named_profiles()) profiles += concat(" ", profile.name);
    return {
        {"--device", "DEVICE", "An index, or part of a device's or platform's name"},
        {"--profile", "NAME", "Use the plans made for one of:" + profiles},
        {"--reproducible", "", "Give the same bits on every device"},
        json_parameter(),
    };
}

Parameter json_parameter() { return {"--json", "", "Print JSON"}; }

Parameter type_parameter(std::string help) { return {"--dtype", "T", std::move(help)}; }

ContextOptions context_options(const Arguments& arguments) {
    return {.device = arguments.text("--device"),
            .profile = arguments.text("--profile"),
            .reproducible = arguments.has("--reproducible")};
}

Context open_context(const Arguments& arguments) {
    Context context = Context::open(context_options(arguments));
    for (const std::string& message : context.state().notes) note(message);
    return context;
}

std::optional<Type> chosen_type(const Arguments& arguments) {
    if (!arguments.has("--dtype")) return std::nullopt;
    const auto type = type_named(arguments.text("--dtype"));
    require(type.has_value(),
            "--dtype must be one of u8 u16 u32 u64 i8 i16 i32 i64 f16 bf16 f32 f64, not ",
            quote(arguments.text("--dtype")));
    return type;
}

}  // namespace clprim::cli
