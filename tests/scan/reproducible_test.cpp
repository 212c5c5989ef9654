#include "scan/helpers.hpp"

namespace clprim::test {
namespace {

Context reproducible_like(const Context& context, std::string_view profile,
                          std::size_t max_buffer = 128 << 20) {
    return altered_context(context, [&](Target& target) {
        target = make_target(fit_profile(named_profile(profile), target.profile), true);
        target.profile.max_buffer = max_buffer;
    });
}

/// The results, then the totals.
std::vector<std::byte> scanned_bits(const Context& context, const ScanInput& input,
                                    ScanVariant variant, const Placement& placement) {
    Trial trial(context, 0);
    variant.total = true;
    variant.from = variant.to = placement;
    const ScanResults results = run_scan(trial, input, variant);
    std::vector<std::byte> bytes = trial.read(results.out).bytes;
    const HostArray total = trial.read(*results.total);
    bytes.insert(bytes.end(), total.bytes.begin(), total.bytes.end());
    CHECK(trial.finish().empty());
    return bytes;
}

ScanInput random_floats(const ScanVariant& variant) {
    Random random(5);
    return make_scan_input(random, {Type::f32}, variant);
}

}  // namespace

TEST_CASE("reproducible bits do not depend on the device, the profile or the placement") {
    const std::vector<ScanVariant> variants{{.shape = {2, 9001}, .reverse = true},
                                            {.shape = {140, 100}},
                                            {.shape = {700, 9}, .axis = 0, .exclusive = true}};
    std::vector<std::vector<std::byte>> first;
    for (const Device& device : devices_under_test()) {
        const Context context = Context::open({.device = device.name, .reproducible = true});
        const Context cayman = reproducible_like(context, "cayman");
        for (std::size_t index = 0; index < variants.size(); ++index) {
            INFO(concat(device.name, ", ", variants[index].shape));
            const ScanInput input = random_floats(variants[index]);
            if (first.size() == index)
                first.push_back(scanned_bits(context, input, variants[index], {}));
            CHECK(scanned_bits(context, input, variants[index], {3, 1}) == first[index]);
            CHECK(scanned_bits(context, input, variants[index], {1, 2, true}) == first[index]);
            if (index == 0 || run_all())
                CHECK(scanned_bits(cayman, input, variants[index], {}) == first[index]);
        }
    }
}

TEST_CASE("a row's reproducible bits do not depend on its batch") {
    const Context context = altered_context(
        default_context(), [](Target& target) { target = make_target(target.profile, true); });
    for (const auto& [shape, axis] :
         {std::pair{Shape{140, 100}, 1}, {Shape{2, 9001}, 1}, {Shape{700, 9}, 0}}) {
        const HostArray in = random_floats({.shape = shape}).in;
        HostArray together = in, alone = in;
        scan(context, in.view(), together.view(), {.axis = axis});
        const std::size_t across = 1 - axis;
        for (std::size_t row = 0; row < shape[across]; ++row) {
            scan(context, in.view().slice(across, row, 1), alone.view().slice(across, row, 1),
                 {.axis = axis});
        }
        CHECK(together.bytes == alone.bytes);
    }
}

TEST_CASE("reproducible bits do not depend on streaming") {
    if (is_simulator(default_context().device())) return note_skipped("too large for a simulator");
    const Context whole = reproducible_like(default_context(), "gcn");
    // Rows are cut at multiples of 2^22 along the last axis, and of 2^17 along the others.
    const std::vector<std::pair<ScanVariant, std::size_t>> layouts{
        {{.shape = {(1 << 22) + 9000}, .reverse = true}, 16 << 20},
        {{.shape = {(1 << 18) + 100, 3}, .axis = 0, .initial = true}, 1 << 20}};
    for (const auto& [variant, max_buffer] : layouts) {
        const ScanInput input = random_floats(variant);
        const Context pieces = reproducible_like(default_context(), "gcn", max_buffer);
        CHECK(scanned_bits(pieces, input, variant, {.on_host = true}) ==
              scanned_bits(whole, input, variant, {}));
    }
}

TEST_CASE("reproducible scans flush subnormals and have one NaN") {
    const Context context = reproducible_like(default_context(), "gcn");
    const std::vector<std::uint32_t> given{0x00000001, 0x00800001, 0x80800000, 0xffc12345};
    std::vector<std::uint32_t> bits(given.size());
    scan(context, View::host(given.data(), Type::f32, {4}),
         View::host(bits.data(), Type::f32, {4}));
    CHECK(bits == std::vector<std::uint32_t>{0, 0x00800001, 0, 0x7fc00000});
}

}  // namespace clprim::test
