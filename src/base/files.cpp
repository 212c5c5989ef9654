#include "base/files.hpp"

#include <fstream>
#include <random>

#include "base/text.hpp"

namespace clprim {

std::optional<std::string> read_small_file(const std::filesystem::path& path, std::size_t limit) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error || size > limit) return std::nullopt;
    std::string contents(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(contents.data(), static_cast<std::streamsize>(size))) return std::nullopt;
    return contents;
}

bool replace_file(const std::filesystem::path& path, std::string_view contents) {
    std::error_code error;
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
    std::random_device entropy;
    std::filesystem::path partial = path;
    partial += concat('.', entropy(), '-', entropy(), ".partial");
    std::ofstream file(partial, std::ios::binary);
    file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    file.close();
    if (file) std::filesystem::rename(partial, path, error);
    const bool replaced = file && !error;
    if (!replaced) std::filesystem::remove(partial, error);
    return replaced;
}

}  // namespace clprim
