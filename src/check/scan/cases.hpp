#pragma once

#include <clprim/scan.hpp>

#include <optional>
#include <vector>

#include "check/catalogue.hpp"
#include "check/scan/reference.hpp"

namespace clprim {

/// What decides the programs of a scan with a built-in operator.
struct ScanKind {
    Type in = Type::u32;
    Type out = in;
    ScanOperator op = ScanOperator::sum;
    std::optional<Type> flags = {};
    std::optional<Type> keys = {};
};

/// The rest of a scan on random data.
struct ScanVariant {
    Shape shape;
    int axis = -1;
    bool exclusive = false;
    bool reverse = false;
    bool initial = false;
    bool carry = false;
    bool total = false;
    /// Where the types allow it. The total then overwrites the carry too.
    bool in_place = false;
    /// Floats are small whole numbers, whose sums are exact in any order.
    bool whole = false;
    std::size_t mean_segment = 40;
    Placement from = {};
    Placement to = {};
};

/// Data on which every element may matter: extremes keep moving, and products stay in range.
ScanInput make_scan_input(Random& random, const ScanKind& kind, const ScanVariant& variant);

/// The views that `run_scan` wrote.
struct ScanResults {
    View out;
    std::optional<View> total;
};

ScanResults run_scan(Trial& trial, const ScanInput& input, const ScanVariant& variant,
                     const std::optional<ScanCode>& code = {});

/// Makes the input, scans it and checks the results.
void check_scan(Trial& trial, const ScanKind& kind, const ScanVariant& variant);

void add_scan_cases(std::vector<Case>& cases);
/// Those with the caller's own OpenCL C.
void add_scan_code_cases(std::vector<Case>& cases);

}  // namespace clprim
