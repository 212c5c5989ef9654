#include "bench/peers.hpp"

#include <algorithm>
#include <map>

#include "base/system.hpp"
#include "base/text.hpp"
#include "bench/peers/standard.hpp"

namespace clprim::bench {

std::filesystem::path peers_folder() {
    if (const auto folder = environment("CLPRIM_PEERS_DIR")) return *folder;
    const std::filesystem::path beside = executable_folder();
    return beside.empty() ? beside : beside / "peers";
}

std::vector<Peer> load_peers(const std::filesystem::path& folder,
                             std::span<const std::string> wanted, std::vector<std::string>& notes) {
    std::multimap<std::string, std::filesystem::path> found{{"std", {}}};
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
        if (entry.path().extension() == CLPRIM_PEER_SUFFIX)
            found.emplace(entry.path().stem().string(), entry.path());
    }
    for (const std::string& name : wanted) {
        require(found.contains(name), "there is no peer ", quote(name), " in ",
                display_name(folder), "; `./run peers` builds them");
    }
    std::vector<Peer> peers;
    for (const auto& [name, path] : found) {
        if (!wanted.empty() && std::find(wanted.begin(), wanted.end(), name) == wanted.end())
            continue;
        try {
            Offer* offer = path.empty()
                               ? offer_serial_standard
                               : reinterpret_cast<Offer*>(load_symbol(path, CLPRIM_PEER_SYMBOL));
            require(offer != nullptr, display_name(path),
                    " was built for another version of clprim");
            peers.push_back({name, offer});
        } catch (const Error& error) {
            notes.push_back(concat("the peer ", quote(name), " is left out: ", error.what()));
        }
    }
    return peers;
}

}  // namespace clprim::bench
