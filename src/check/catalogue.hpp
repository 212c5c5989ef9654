#pragma once

#include <clprim/context.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "check/trial.hpp"

namespace clprim {

/// A problem with its seeded input, host reference and error bound. Its function takes input from
/// the trial's generator, makes public calls, and tells the trial what to expect.
struct Case {
    /// Starts with its primitive and a slash, as in "scan/u32-4097". Saved records go by this name,
    /// so a case whose input or problem changes gets a new one.
    std::string name;
    std::function<void(Trial&)> run;
    /// Core cases run everywhere on every commit, and are what `compare` runs by default.
    bool core = false;
    bool needs_f64 = false;
    /// Its own `emit` code stores at an index that the scan computed. That is safe only if the
    /// result is right, so `verify --library` takes the store on trust and says so.
    bool scatters_by_result = false;
};

/// Every case of every primitive.
std::vector<Case> catalogue();

/// The seed of a case follows from its name.
std::uint64_t seed_of(const Case& checked);

struct Outcome {
    enum class Verdict { passed, failed, skipped };

    Verdict verdict = Verdict::passed;
    /// Why it failed or was skipped.
    std::string detail;
    std::vector<CheckedOutput> outputs;
};

/// An error that the case's calls throw is a failure like any other.
Outcome run_case(const Case& checked, const Context& context, const TrialOptions& options = {});

}  // namespace clprim
