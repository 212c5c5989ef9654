#include <map>

#include "base/spelling.hpp"
#include "base/system.hpp"
#include "gguf/reader.hpp"

namespace clprim {
namespace {

std::string_view entry_name(const Tensor& tensor) { return tensor.name; }
std::string_view entry_name(const Metadata& value) { return value.key(); }

/// Finds the entries of a list by name. The list must not change afterwards.
template <typename Entry>
class EntryIndex {
public:
    EntryIndex(const std::vector<Entry>& entries, std::string_view kind, std::string_view source)
        : kind_(kind) {
        for (const Entry& entry : entries) {
            if (entries_.emplace(entry_name(entry), &entry).second) continue;
            fail(Status::invalid_file, source, ": ", kind, " ", quote(entry_name(entry)),
                 " appears twice");
        }
    }

    [[nodiscard]] const Entry* find(std::string_view name) const {
        const auto found = entries_.find(name);
        return found == entries_.end() ? nullptr : found->second;
    }

    [[nodiscard]] const Entry& at(std::string_view name) const {
        if (const Entry* entry = find(name)) return *entry;
        std::vector<std::string_view> names;
        names.reserve(entries_.size());
        for (const auto& entry : entries_) names.push_back(entry.first);
        fail(Status::invalid_argument, "the model has no ", kind_, " ", quote(name),
             suggest_names(name, names));
    }

private:
    std::string_view kind_;
    std::map<std::string_view, const Entry*> entries_;
};

/// A parsed file, and its place in a split model.
struct ModelFile {
    std::vector<MappedFile> mappings;
    GgufPart part;
    std::uint64_t number = 0;
    std::uint64_t count = 0;
    std::optional<std::uint64_t> total_tensors;
};

ModelFile parse_model_file(std::span<const std::byte> bytes, std::string_view source) {
    try {
        ModelFile file{.part = parse_gguf(bytes)};
        file.number = find_count(file.part, "split.no").value_or(0);
        file.count = find_count(file.part, "split.count").value_or(0);
        file.total_tensors = find_count(file.part, "split.tensors.count");
        return file;
    } catch (const Error& error) {
        fail(error.status(), source, ": ", error.what());
    }
}

ModelFile open_model_file(const std::filesystem::path& path) {
    MappedFile mapping = MappedFile::open(path);
    ModelFile file = parse_model_file(mapping.bytes(), display_name(path));
    file.mappings.push_back(std::move(mapping));
    return file;
}

/// "-00001-of-00003.gguf" for part 0 of 3.
std::string split_ending(std::uint64_t number, std::uint64_t count) {
    const auto five_digits = [](std::uint64_t value) {
        const std::string digits = concat(value);
        return std::string(digits.size() < 5 ? 5 - digits.size() : 0, '0') + digits;
    };
    return concat("-", five_digits(number + 1), "-of-", five_digits(count), ".gguf");
}

/// The first part's metadata with the tensors of all the parts.
ModelFile open_whole_model(const std::filesystem::path& path) {
    ModelFile named = open_model_file(path);
    if (named.count <= 1) return named;
    const std::string ending = split_ending(named.number, named.count);
    std::string prefix = path.string();
    if (named.number >= named.count || !prefix.ends_with(ending)) {
        fail(Status::invalid_file, display_name(path), " is part ", named.number + 1, " of ",
             named.count, " of a split model, so its name must end in ", ending);
    }
    prefix.resize(prefix.size() - ending.size());

    ModelFile whole;
    for (std::uint64_t number = 0; number < named.count; ++number) {
        const std::filesystem::path part_path = prefix + split_ending(number, named.count);
        ModelFile file = open_model_file(part_path);
        if (file.number != number || file.count != named.count) {
            fail(Status::invalid_file, display_name(part_path), " does not hold part ", number + 1,
                 " of ", named.count, " of the split model");
        }
        if (number == 0) whole.part.metadata = std::move(file.part.metadata);
        for (Tensor& tensor : file.part.tensors) whole.part.tensors.push_back(std::move(tensor));
        whole.mappings.push_back(std::move(file.mappings.front()));
    }
    if (named.total_tensors && *named.total_tensors != whole.part.tensors.size()) {
        fail(Status::invalid_file, display_name(path), ": the parts hold ",
             whole.part.tensors.size(), " tensors, and split.tensors.count is ",
             *named.total_tensors);
    }
    return whole;
}

}  // namespace

struct Model::Contents {
    Contents(ModelFile file, std::string_view source)
        : mappings(std::move(file.mappings)),
          whole(std::move(file.part)),
          tensors(whole.tensors, "tensor", source),
          metadata(whole.metadata, "metadata key", source) {}

    std::vector<MappedFile> mappings;
    GgufPart whole;
    EntryIndex<Tensor> tensors;
    EntryIndex<Metadata> metadata;
};

Model::Model(const std::filesystem::path& path)
    : contents_(std::make_shared<Contents>(open_whole_model(path), display_name(path))) {}

Model::Model(std::span<const std::byte> bytes) {
    constexpr std::string_view source = "model in memory";
    ModelFile file = parse_model_file(bytes, source);
    if (file.count > 1) {
        fail(Status::invalid_file, source, ": this is one part of a split model; open it by path");
    }
    contents_ = std::make_shared<Contents>(std::move(file), source);
}

std::span<const Tensor> Model::tensors() const { return contents_->whole.tensors; }

const Tensor& Model::tensor(std::string_view name) const { return contents_->tensors.at(name); }

const Tensor* Model::find_tensor(std::string_view name) const {
    return contents_->tensors.find(name);
}

std::span<const Metadata> Model::metadata() const { return contents_->whole.metadata; }

const Metadata& Model::metadata(std::string_view key) const { return contents_->metadata.at(key); }

const Metadata* Model::find_metadata(std::string_view key) const {
    return contents_->metadata.find(key);
}

}  // namespace clprim
