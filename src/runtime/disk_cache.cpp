#include "runtime/disk_cache.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

constexpr std::size_t largest_entry = 256 << 20;

std::filesystem::path entry_path(const std::string& folder, std::string_view key) {
    return std::filesystem::path(folder) / (digest(key) + ".program");
}

std::string entry_header(std::string_view key) {
    return concat("clprim program 1\n", key.size(), '\n', key);
}

}  // namespace

std::optional<std::string> load_cached(const std::string& folder, std::string_view key) {
    const auto entry = read_small_file(entry_path(folder, key), largest_entry);
    const std::string header = entry_header(key);
    const std::size_t digest_size = digest("").size();
    if (!entry || entry->size() <= header.size() + digest_size || !entry->starts_with(header)) {
        return std::nullopt;
    }
    std::string binary = entry->substr(header.size() + digest_size);
    if (entry->compare(header.size(), digest_size, digest(binary)) != 0) return std::nullopt;
    return binary;
}

void store_cached(const std::string& folder, std::string_view key, std::string_view binary) {
    replace_file(entry_path(folder, key), concat(entry_header(key), digest(binary), binary));
}

}  // namespace clprim
