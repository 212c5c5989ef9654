#include <doctest/doctest.h>

#include <clprim/clprim.hpp>
#include <cstdio>
#include <map>

#include "base/system.hpp"
#include "base/text.hpp"
#include "check/recorder.hpp"
#include "cross/cards.hpp"
#include "generate/source.hpp"
#include "support/devices.hpp"

namespace clprim::test {
namespace {

constexpr std::size_t max_argument_bytes = 1024;

std::string limit_broken(const Card& card, const Compiled& compiled,
                         std::size_t local_arguments = 0) {
    const Resources& used = compiled.resources;
    if (!compiled.failure.empty()) return compiled.failure;
    if (used.registers > card.max_registers) return concat(used.registers, " registers");
    if (used.spilled_bytes > 0) return concat(used.spilled_bytes, " bytes spilled");
    if (used.local_bytes + local_arguments > card.profile.local_memory) {
        return concat(used.local_bytes + local_arguments, " bytes of local memory");
    }
    return "";
}

/// Planning has already held groups, grids and scratch to the card's profile.
class CardCheck {
public:
    explicit CardCheck(Card card) : card_(std::move(card)) {}

    void check(const std::string& name, const std::vector<RecordedPlan>& plans) {
        for (const RecordedPlan& recorded : plans) {
            for (const RecordedOperand& operand : recorded.operands)
                CHECK(operand.bytes <= card_.profile.max_buffer);
            for (const Launch& launch : recorded.plan.launches)
                check(name, recorded.plan.programs[launch.program], launch);
        }
    }

    void report() const {
        CHECK(!programs_.empty());
        std::printf("%s: %zu programs\n", card_.name.c_str(), programs_.size());
    }

private:
    void check(const std::string& name, const Recipe& recipe, const Launch& launch) {
        const auto [program, is_new] = programs_.try_emplace(recipe);
        if (is_new) program->second = compile_for(card_, generate_source(recipe), recipe.language);
        std::size_t local_bytes = 0;
        std::size_t argument_bytes = 0;
        for (const Argument& argument : launch.arguments) {
            if (const auto* local = std::get_if<LocalArgument>(&argument))
                local_bytes += local->bytes;
            const auto* scalar = std::get_if<Scalar>(&argument);
            argument_bytes += scalar != nullptr ? scalar->bytes().size() : sizeof(std::uint64_t);
        }
        CHECK(argument_bytes <= max_argument_bytes);
        if (!is_new && local_bytes == 0) return;
        const std::string broken = limit_broken(card_, program->second, local_bytes);
        CHECK_MESSAGE(broken.empty(),
                      concat(card_.name, ", ", name, ", ", recipe.root, ": ", broken));
    }

    Card card_;
    std::map<Recipe, Compiled> programs_;
};

/// Each primitive on a whole buffer of four-byte elements: square, in one row, and in many.
void prepare_largest(const Context& context, std::size_t buffer_bytes) {
    const Call planning{.prepare_only = true};
    const std::size_t elements = buffer_bytes / 4;
    for (const std::size_t width : {std::size_t{1}, std::size_t{32}, std::size_t{4096}, elements}) {
        const Shape shape{elements / width, width};
        const View values(nullptr, Type::f32, shape);
        for (const int axis : {0, 1}) {
            scan(context, values, values, {.axis = axis}, planning);
            softmax(context, values, values, {.axis = axis}, planning);
        }
        summed_area_table(context, {nullptr, Type::u8, shape}, {nullptr, Type::u32, shape}, {},
                          planning);
        box(context, {nullptr, Type::u8, shape}, values, {.statistic = BoxStatistic::mean},
            planning);
        transpose(context, values, {nullptr, Type::f32, transposed_shape(shape)}, {}, planning);
    }
    const std::size_t rows = buffer_bytes / block_bytes(Format::q4_k);
    const std::vector<std::byte> zeros(rows * block_bytes(Format::q4_k));
    const Weights weights(context, {"tall", Format::q4_k, {rows, 256}, zeros});
    for (const std::size_t vectors : {1, 32}) {
        matvec(context, weights, {nullptr, Type::f32, {vectors, 256}},
               {nullptr, Type::f32, {vectors, rows}}, {}, planning);
    }
}

}  // namespace

TEST_CASE("the catalogue compiles for cards that we do not have, within their limits") {
    const std::string wanted = environment("CLPRIM_TEST_CASE").value_or("");
    const std::string wanted_card = environment("CLPRIM_TEST_CARD").value_or("");
    for (const Card& card : cards()) {
        if (card.name.find(wanted_card) == std::string::npos) continue;
        const bool is_floor = card.name == "Cayman";
        CardCheck checks(card);
        for (const Case& checked : catalogue()) {
            if (checked.name.find(wanted) == std::string::npos) continue;
            if (!checked.core && !is_floor && !run_all() && wanted.empty()) continue;
            checks.check(checked.name, record_plans(make_target(card.profile, false), checked));
            if (checked.core && (is_floor || run_all())) {
                checks.check(checked.name + " (reproducible)",
                             record_plans(make_target(card.profile, true), checked));
            }
        }
        checks.report();
    }
}

TEST_CASE("so do the largest problems that a card holds") {
    for (const Card& card : cards()) {
        if (card.profile.address_bits != 32) continue;
        CardCheck checks(card);
        checks.check("the largest problems",
                     record_plans(make_target(card.profile, false), [&](const Context& context) {
                         prepare_largest(context, card.profile.max_buffer);
                     }));
        checks.report();
    }
}

TEST_CASE("a kernel past a card's limits is noticed") {
    const std::string too_much_local = R"(kernel void k(global int* data) {
        local int shared[13000];
        shared[data[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); data[1] = shared[data[2]]; })";
    const std::string unresolved =
        "int absent(int); kernel void k(global int* data) { *data = absent(*data); }";
    const std::string large_array = R"(kernel void k(global int* data) {
        int values[600];
        for (int i = 0; i < data[0]; ++i) values[data[i]] = i;
        data[1] = values[data[2]]; })";
    const std::string plain = "kernel void k(global int* data) { *data += 1; }";
    for (const Card& card : cards()) {
        INFO(card.name);
        CHECK(limit_broken(card, compile_for(card, plain, 110)).empty());
        for (const std::string& source : {too_much_local, unresolved, large_array}) {
            CHECK_MESSAGE(!limit_broken(card, compile_for(card, source, 110)).empty(), source);
        }
    }
    CHECK(!compile_for(cards().front(), "kernel void k(global long* data) { *data += 1; }", 110)
               .failure.empty());
}

}  // namespace clprim::test
