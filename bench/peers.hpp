#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "bench/job.hpp"

namespace clprim::bench {

struct Peer {
    std::string name;
    std::function<Offer> offer;
};

/// CLPRIM_PEERS_DIR, or else peers/ beside the program.
std::filesystem::path peers_folder();

/// `std`, which is built in, and the modules in `folder`; of these only the `wanted` ones, if any
/// are. A module that does not load gets a note, and a wanted one that is not there is refused.
std::vector<Peer> load_peers(const std::filesystem::path& folder,
                             std::span<const std::string> wanted, std::vector<std::string>& notes);

}  // namespace clprim::bench
