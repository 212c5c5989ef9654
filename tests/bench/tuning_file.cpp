#include <array>

#include "api/engine.hpp"
#include "bench/small_cases.hpp"
#include "plan/tuning_choice.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

namespace clprim {
namespace {

const Device example_card{.name = "Example card", .platform = "Example", .driver = "1.2 (3)"};

std::string version_1_tuning() {
    return test::contents_of(CLPRIM_TEST_DATA "/bench/version-1.tuning");
}

std::string replaced(std::string text, std::string_view part, std::string_view replacement) {
    return text.replace(text.find(part), part.size(), replacement);
}

TuningChoice choice_with_file(std::string_view text,
                              std::span<const std::string_view> shipped = {}) {
    const test::TemporaryFolder folder;
    folder.write("example-card-example-gcn.tuning", text);
    return choose_tuning(folder.path(), shipped, example_card, named_profile("gcn"));
}

TEST_CASE("a version 1 tuning file keeps loading, also with Windows line ends") {
    std::string windows;
    for (const char letter : version_1_tuning())
        windows += letter == '\n' ? "\r\n" : concat(letter);
    for (const std::string& text : {version_1_tuning(), windows}) {
        const TuningChoice choice = choice_with_file(text);
        CHECK(choice.complaint.empty());
        CHECK(choice.tuning.origin == "example-card-example-gcn.tuning");
        CHECK(choice.tuning.values.size() == 2);
        CHECK(choice.tuning.value_or("scan.group_size", 0) == 128);
    }
}

TEST_CASE("a damaged or foreign tuning file is reported and none of it is used") {
    const std::array<std::array<const char*, 3>, 12> changes{{
        {"clprim tuning", "\x89PNG", "not a tuning file"},
        {"tuning 1", "tuning 2", "version '2'"},
        {"Example card", "Other\x1b card", "for the device 'Other\\"},
        {"1.2 (3)", "1.3", "for the driver '1.3'"},
        {"= gcn", "= rdna", "for the profile 'rdna'"},
        {"profile = gcn", "", "does not name"},
        {"= 128", "= 129", "scan.group_size cannot be 129"},
        {"= 128", "= -128", "line 6: '-128' is not a whole number"},
        {"= 128", "= 99999999999999999999999", "not a whole number"},
        {"scan.group_size", "scan.size", "no knob 'scan.size'"},
        {"scan.group_size", "driver", "given twice"},
        {"end\n", "end\nmore\n", "more after 'end'"},
    }};
    for (const auto& [part, replacement, cause] : changes) {
        const TuningChoice choice =
            choice_with_file(replaced(version_1_tuning(), part, replacement));
        INFO(choice.complaint);
        CHECK(test::contains(choice.complaint, cause));
        CHECK(choice.tuning.values.empty());
    }
    const std::string whole = version_1_tuning();
    for (std::size_t length = 0; length + 1 < whole.size(); ++length)
        CHECK_THROWS_AS(parse_tuning(whole.substr(0, length)), Error);
}

TEST_CASE("a shipped table serves its own device, unless the user has a good file") {
    const std::string table =
        replaced(replaced(version_1_tuning(), "driver = 1.2 (3)", ""), "128", "64");
    const std::array<std::string_view, 1> shipped{table};
    const auto group_size = [](const TuningChoice& choice) {
        return choice.tuning.value_or("scan.group_size", 0);
    };
    CHECK(group_size(choose_tuning({}, shipped, example_card, named_profile("gcn"))) == 64);
    CHECK(group_size(choose_tuning({}, shipped, {.name = "Other"}, named_profile("gcn"))) == 0);
    CHECK(group_size(choice_with_file(version_1_tuning(), shipped)) == 128);
    CHECK(group_size(choice_with_file("", shipped)) == 64);
}

TEST_CASE("every shipped table fits the device that it names") {
    for (const std::string_view text : shipped_tunings()) {
        const TuningFile file = parse_tuning(text);
        const Device device{.name = file.device, .driver = file.driver};
        const TuningChoice choice =
            choose_tuning({}, shipped_tunings(), device, named_profile(file.profile));
        CHECK(choice.tuning.origin == "shipped");
        CHECK(choice.tuning.values == file.values);
    }
}

TEST_CASE("a device's name cannot steer its file's path or lines") {
    const Device device{.name = "../A\nend\n/b", .platform = "..\\c", .driver = "1\r\n2"};
    CHECK(tuning_path("folder", device, Profile{}) ==
          std::filesystem::path("folder") / "a-end-b-c-cayman.tuning");
    const TuningFile file = empty_tuning_file(device, Profile{});
    CHECK(parse_tuning(tuning_text(file)) == file);
}

TEST_CASE("a context loads its tuning file, or notes why not") {
    const Context& plain = test::default_context();
    const Profile profile = Engine::of(plain).target()->profile;
    const Knob knob = knobs_for(profile).at(0);
    TuningFile file = empty_tuning_file(plain.device(), profile);
    file.values[knob.name] = knob.choices.back();
    const test::TemporaryFolder folder;
    const std::string name = tuning_path({}, plain.device(), profile).string();
    folder.write(name, tuning_text(file));
    ContextOptions options{.tuning_folder = folder.path().string()};

    const Context tuned(plain.queue(), options);
    CHECK(tuned.state().tuning == name);
    CHECK(Engine::of(tuned).target()->tuning.values == file.values);
    std::filesystem::remove(folder.path() / name);
    std::filesystem::create_directory(folder.path() / name);
    CHECK(test::contains(Context(plain.queue(), options).state().notes.at(0), name));
    options.reproducible = true;
    CHECK(Context(plain.queue(), options).state().notes.empty());
}

}  // namespace
}  // namespace clprim
