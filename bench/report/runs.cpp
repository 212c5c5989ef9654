#include "bench/report/runs.hpp"

#include <algorithm>
#include <functional>

#include "base/text.hpp"

namespace clprim::bench {
namespace {

bool has_rival(const DeviceRun& run, const Row& row) {
    return std::any_of(run.rows.begin(), run.rows.end(), [&](const Row& other) {
        return other.name == row.name && other.implementation == row.implementation;
    });
}

/// To one of the runs from `first` on, or to a new one.
void add_row(std::vector<DeviceRun>& runs, std::size_t first, const std::string& file,
             const Row& row) {
    for (DeviceRun& run : std::span(runs).subspan(first)) {
        const Row& known = run.rows.front();
        if (known.device == row.device && known.platform == row.platform && !has_rival(run, row)) {
            run.rows.push_back(row);
            return;
        }
    }
    runs.push_back({.file = file, .rows = {row}});
}

bool join_same_case(std::vector<DeviceRun>& runs, Row peer) {
    peer.from_other_run = true;
    bool joined = false;
    for (DeviceRun& run : runs) {
        const Row* ours = run.compare(peer.name).ours;
        if (ours == nullptr || ours->device != peer.device || ours->size != peer.size) continue;
        if (has_rival(run, peer)) continue;
        run.rows.push_back(peer);
        joined = true;
    }
    return joined;
}

void label_runs(std::vector<DeviceRun>& runs) {
    std::vector<std::string> plain;
    for (const DeviceRun& run : runs) {
        const Row& row = run.typical_row();
        plain.push_back(row.device + (row.profile.empty() ? "" : concat(" (", row.profile, ")")));
    }
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const bool is_shared = std::count(plain.begin(), plain.end(), plain[index]) > 1;
        runs[index].label = is_shared ? concat(plain[index], " #", index + 1) : plain[index];
    }
}

}  // namespace

const Row& DeviceRun::typical_row() const {
    const auto own = std::find_if(rows.begin(), rows.end(),
                                  [](const Row& row) { return !row.name.ends_with("-portable"); });
    return own == rows.end() ? rows.front() : *own;
}

std::vector<DeviceRun> gather_runs(std::span<const ResultsFile> files) {
    std::vector<DeviceRun> runs;
    for (const bool peers_only : {false, true}) {
        for (const ResultsFile& file : files) {
            const std::vector<Row>& rows = file.results.rows;
            if (std::all_of(rows.begin(), rows.end(), std::mem_fn(&Row::is_peer)) != peers_only)
                continue;
            const std::size_t first = runs.size();
            for (const Row& row : rows) {
                if (!peers_only || !join_same_case(runs, row)) add_row(runs, first, file.name, row);
            }
        }
    }
    label_runs(runs);
    return runs;
}

}  // namespace clprim::bench
