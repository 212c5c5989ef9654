#include "io/read.hpp"

#include <array>
#include <utility>

#include "base/system.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"
#include "io/image.hpp"
#include "io/npy.hpp"

namespace clprim::io {
namespace {

enum class Contents { npy, png, jpeg, netpbm, text, other };

/// What people may mistake for a file that we read.
std::optional<std::string_view> foreign_format(std::string_view file) {
    using namespace std::string_view_literals;
    constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"PK\3\4", "a zip archive (.npz or .xlsx)"},
        {"\x1f\x8b", "compressed with gzip"},
        {"GGUF", "a GGUF model"},
        {"GIF8", "a GIF image"},
        {"II*\0"sv, "a TIFF image"},
        {"MM\0*"sv, "a TIFF image"},
        {"RIFF", "a WebP image or other RIFF file"},
        {"BM", "a BMP image"},
        {"\x89HDF", "an HDF5 file"},
    });
    for (const auto& [signature, name] : signatures) {
        if (file.starts_with(signature)) return name;
    }
    return std::nullopt;
}

Contents identify(std::string_view file) {
    if (file.starts_with(npy_magic)) return Contents::npy;
    if (file.starts_with("\x89PNG")) return Contents::png;
    if (file.starts_with("\xff\xd8\xff")) return Contents::jpeg;
    if (is_netpbm(file)) return Contents::netpbm;
    return looks_like_text(file) ? Contents::text : Contents::other;
}

std::string read_stream(std::FILE* stream, const std::filesystem::path& name) {
    constexpr std::uint64_t longest = std::uint64_t{1} << 32;
    std::string contents;
    std::array<char, 1 << 16> chunk{};
    while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), stream)) {
        if (contents.size() + std::uint64_t{size} > longest) {
            fail(Status::invalid_file, display_name(name), ": the limit for a pipe is ", longest,
                 " bytes; give a file instead");
        }
        contents.append(chunk.data(), size);
        // What will be refused anyway need not be read to its end, if it has one.
        if (contents.size() == chunk.size() && identify(contents) == Contents::other) break;
    }
    if (std::ferror(stream) != 0) fail_on_file("read", name);
    return contents;
}

std::string read_unmapped(const std::filesystem::path& path) {
    if (path == "-") return read_stream(stdin, "standard input");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(open_file(path, "rb"), std::fclose);
    if (!file) fail_on_file("read", path);
    return read_stream(file.get(), path);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : display_name(path)) {
    std::error_code ignored;
    if (path != "-" && std::filesystem::is_regular_file(path, ignored)) {
        const auto mapping = std::make_shared<MappedFile>(MappedFile::open(path));
        contents_ = {reinterpret_cast<const char*>(mapping->bytes().data()),
                     mapping->bytes().size()};
        owner_ = mapping;
    } else {
        const auto text = std::make_shared<std::string>(read_unmapped(path));
        contents_ = *text;
        owner_ = text;
    }
}

bool InputFile::is_text() const { return identify(contents_) == Contents::text; }

TextTable InputFile::read(const TextOptions& options) const {
    try {
        if (contents_.empty()) fail(Status::invalid_file, "it is empty");
        switch (identify(contents_)) {
            case Contents::npy:
                return {parse_npy(contents_, owner_)};
            case Contents::png:
                return {parse_png(contents_)};
            case Contents::jpeg:
                return {parse_jpeg(contents_)};
            case Contents::netpbm:
                return {parse_netpbm(contents_)};
            case Contents::text:
                return parse_text(contents_, options);
            case Contents::other:
                break;
        }
        fail(Status::invalid_file, "it is ", foreign_format(contents_).value_or("binary data"),
             ", not .npy, PNG, JPEG, PGM, PPM or text");
    } catch (const Error& error) {
        fail(error.status(), name_, ": ", error.what());
    }
}

}  // namespace clprim::io
