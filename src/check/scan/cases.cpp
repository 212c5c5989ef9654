#include "check/scan/cases.hpp"

#include "base/text.hpp"

namespace clprim {
namespace {

using NamedScans = std::vector<std::pair<std::string_view, ScanVariant>>;

constexpr Placement scan_on_host{.offset = 1, .on_host = true};

/// A few rows, from nothing to many tiles: what a whole work-group scans.
NamedScans long_scans() {
    return {
        {"0", {.shape = {0}, .exclusive = true, .total = true}},
        {"1", {.shape = {1}, .reverse = true, .carry = true, .total = true}},
        {"1000", {.shape = {1000}}},
        {"4097-exclusive", {.shape = {4097}, .exclusive = true, .initial = true, .from = {1}}},
        {"8192-reverse", {.shape = {8192}, .reverse = true, .total = true, .mean_segment = 3}},
        {"19001-both-in-place",
         {.shape = {19001},
          .exclusive = true,
          .reverse = true,
          .carry = true,
          .total = true,
          .in_place = true,
          .mean_segment = 6000,
          .to = {3}}},
        {"2x9001-pitched",
         {.shape = {2, 9001}, .initial = true, .carry = true, .from = {2, 5}, .to = {1, 2}}},
        {"5000-host", {.shape = {5000}, .total = true, .from = scan_on_host, .to = scan_on_host}},
        {"600001", {.shape = {600001}, .total = true, .mean_segment = 100000}},
    };
}

/// Many rows of about `length`, which share work-groups.
NamedScans short_scans(std::size_t length) {
    const std::size_t rows = std::max<std::size_t>(140, 2000 / length);
    return {
        {"dense", {.shape = {rows, length}, .total = true, .mean_segment = length / 2}},
        {"both-pitched",
         {.shape = {rows + 1, length - 1},
          .exclusive = true,
          .reverse = true,
          .initial = true,
          .carry = true,
          .mean_segment = length / 2,
          .from = {1, 3},
          .to = {2, 1}}},
        {"reverse-in-place",
         {.shape = {2, rows / 2, length},
          .reverse = true,
          .carry = true,
          .total = true,
          .in_place = true,
          .mean_segment = length / 2,
          .to = {0, 4}}},
    };
}

NamedScans column_scans() {
    return {
        {"70x33", {.shape = {70, 33}, .axis = 0, .total = true}},
        {"3x300x17-both",
         {.shape = {3, 300, 17},
          .axis = 1,
          .exclusive = true,
          .reverse = true,
          .initial = true,
          .from = {1, 3},
          .to = {2, 1}}},
        {"2100x9-in-place",
         {.shape = {2100, 9},
          .axis = 0,
          .carry = true,
          .total = true,
          .in_place = true,
          .mean_segment = 500}},
        {"3x2500-exclusive", {.shape = {3, 2500}, .axis = 0, .exclusive = true, .mean_segment = 3}},
        {"0x20", {.shape = {0, 20}, .axis = 0, .carry = true, .total = true}},
        {"40000x16-reverse",
         {.shape = {40000, 16}, .axis = 0, .reverse = true, .total = true, .mean_segment = 9000}},
    };
}

void add_scan_family(std::vector<Case>& cases, std::string_view family, const ScanKind& kind,
                     const NamedScans& variants, bool core = false) {
    const bool needs_f64 = kind.out == Type::f64 || kind.keys == Type::f64;
    for (const auto& [name, variant] : variants) {
        cases.push_back(
            {concat("scan/", family, "/", name),
             [kind, variant = variant](Trial& trial) { check_scan(trial, kind, variant); }, core,
             needs_f64});
    }
}

/// The error bound of a long float sum is wider than one element, so these are checked exactly.
NamedScans whole_scans() {
    return {
        {"19001-whole", {.shape = {19001}, .reverse = true, .total = true, .whole = true}},
        {"600001-whole", {.shape = {600001}, .exclusive = true, .whole = true, .to = {1}}},
    };
}

}  // namespace

void add_scan_cases(std::vector<Case>& cases) {
    using enum Type;
    using enum ScanOperator;
    add_scan_family(cases, "u32", {u32}, long_scans(), true);
    add_scan_family(cases, "i32", {i32}, {long_scans()[3]}, true);
    add_scan_family(cases, "f32", {f32}, long_scans(), true);
    add_scan_family(cases, "f32", {f32}, whole_scans(), true);
    add_scan_family(cases, "f32-rows-of-100", {f32}, short_scans(100), true);
    add_scan_family(cases, "f32-columns", {f32}, column_scans(), true);
    add_scan_family(cases, "u32-flags", {u32, u32, sum, u8}, long_scans(), true);

    add_scan_family(cases, "u64", {u64}, long_scans());
    add_scan_family(cases, "u8-to-u64", {u8, u64}, long_scans());
    add_scan_family(cases, "i16-to-i64-min", {i16, i64, min}, long_scans());
    add_scan_family(cases, "u64-product-keys", {u64, u64, product, {}, u64}, long_scans());
    add_scan_family(cases, "u8-xor", {u8, u8, bit_xor}, long_scans());
    add_scan_family(cases, "f16", {f16}, long_scans());
    add_scan_family(cases, "f32-keys", {f32, f32, sum, {}, i32}, long_scans());
    add_scan_family(cases, "f32-max", {f32, f32, max}, long_scans());
    add_scan_family(cases, "f64", {f64}, long_scans());

    add_scan_family(cases, "u16-product-rows-of-8", {u16, u16, product}, short_scans(8));
    add_scan_family(cases, "i8-max-flags-rows-of-40", {i8, i8, max, u32}, short_scans(40));
    add_scan_family(cases, "bf16-product-rows-of-132", {bf16, bf16, product}, short_scans(132));
    add_scan_family(cases, "i32-and-rows-of-700", {i32, i32, bit_and}, short_scans(700));
    add_scan_family(cases, "i64-to-f64-rows-of-40", {i64, f64}, short_scans(40));

    add_scan_family(cases, "u16-to-u32-or-keys-columns", {u16, u32, bit_or, {}, u8},
                    column_scans());
    add_scan_family(cases, "u64-max-columns", {u64, u64, max}, column_scans());
    add_scan_family(cases, "f16-to-f32-min-columns", {f16, f32, min}, column_scans());
    add_scan_code_cases(cases);
}

}  // namespace clprim
