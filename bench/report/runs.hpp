#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/results.hpp"

namespace clprim::bench {

struct ResultsFile {
    std::string name;
    Results results;
};

/// One device's rows from one run of the benchmark.
struct DeviceRun {
    /// No two runs have the same.
    std::string label;
    std::string file;
    /// Never empty.
    std::vector<Row> rows;

    [[nodiscard]] Comparison compare(std::string_view name) const {
        return compare_case(rows, name);
    }
    /// The row that best describes the run's profile and tuning.
    [[nodiscard]] const Row& typical_row() const;
};

/// A file with nothing but peers, as the PyTorch script writes, joins the runs of its device.
std::vector<DeviceRun> gather_runs(std::span<const ResultsFile> files);

}  // namespace clprim::bench
