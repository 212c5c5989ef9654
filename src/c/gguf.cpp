#include <clprim/gguf.hpp>

#include "c/boundary.hpp"

struct clprim_model {
    clprim::Model model;
};

struct clprim_elements {
    std::vector<clprim::Metadata> items;
};

namespace clprim::c {
namespace {

static_assert(static_cast<int>(MetadataType::f64) == CLPRIM_METADATA_F64);

const Model& model_of(const clprim_model* model) { return required("model", model).model; }

clprim_tensor from_tensor(const Tensor& tensor) {
    return {.name = tensor.name.c_str(),
            .format = static_cast<clprim_format>(tensor.format),
            .rank = tensor.shape.size(),
            .shape = tensor.shape.data(),
            .data = tensor.data.data(),
            .data_bytes = tensor.data.size()};
}

// A clprim_metadata is a Metadata under another name.
const Metadata& to_metadata(const clprim_metadata* value) {
    return required("the metadata", reinterpret_cast<const Metadata*>(value));
}

template <typename Find>
clprim_status give_metadata(const clprim_metadata** value, Find find) {
    return guarded([&] {
        required("value", value) = nullptr;
        *value = reinterpret_cast<const clprim_metadata*>(find());
    });
}

template <typename Result, typename Read>
clprim_status read_metadata(const clprim_metadata* value, Result* result, Read read) {
    return guarded(
        [&] { required("result", result) = static_cast<Result>((to_metadata(value).*read)()); });
}

clprim_status read_text(const clprim_metadata* value, const char** text, size_t* length,
                        std::string_view (Metadata::*read)() const) {
    return guarded([&] {
        const std::string_view found = (to_metadata(value).*read)();
        required("text", text) = found.data();
        required("length", length) = found.size();
    });
}

}  // namespace
}  // namespace clprim::c

using namespace clprim::c;

clprim_status clprim_model_open(const char* path, clprim_model** model) {
    return make_handle("model", model, [&] {
        const std::string_view text = &required("path", path);
        return clprim::Model(std::filesystem::path(std::u8string(text.begin(), text.end())));
    });
}

clprim_status clprim_model_from_memory(const void* bytes, size_t count, clprim_model** model) {
    return make_handle("model", model, [&] {
        const std::byte& first = required("bytes", static_cast<const std::byte*>(bytes));
        return clprim::Model(std::span(&first, count));
    });
}

void clprim_model_release(clprim_model* model) { delete model; }

size_t clprim_model_tensor_count(const clprim_model* model) {
    return model == nullptr ? 0 : model->model.tensors().size();
}

clprim_status clprim_model_tensor_at(const clprim_model* model, size_t index,
                                     clprim_tensor* tensor) {
    return guarded([&] {
        write_struct("tensor", tensor, from_tensor(item_at(model_of(model).tensors(), index)));
    });
}

clprim_status clprim_model_tensor(const clprim_model* model, const char* name,
                                  clprim_tensor* tensor) {
    return guarded([&] {
        const clprim::Tensor& found = model_of(model).tensor(&required("name", name));
        write_struct("tensor", tensor, from_tensor(found));
    });
}

size_t clprim_model_metadata_count(const clprim_model* model) {
    return model == nullptr ? 0 : model->model.metadata().size();
}

clprim_status clprim_model_metadata_at(const clprim_model* model, size_t index,
                                       const clprim_metadata** value) {
    return give_metadata(value, [&] { return &item_at(model_of(model).metadata(), index); });
}

clprim_status clprim_model_metadata(const clprim_model* model, const char* key,
                                    const clprim_metadata** value) {
    return give_metadata(value, [&] { return &model_of(model).metadata(&required("key", key)); });
}

const char* clprim_metadata_type_name(clprim_metadata_type type) {
    return or_else<const char*>(nullptr,
                                [&] { return clprim::name_of(clprim::MetadataType{type}).data(); });
}

clprim_status clprim_metadata_get_type(const clprim_metadata* value, clprim_metadata_type* type) {
    return read_metadata(value, type, &clprim::Metadata::type);
}

clprim_status clprim_metadata_key(const clprim_metadata* value, const char** text, size_t* length) {
    return read_text(value, text, length, &clprim::Metadata::key);
}

clprim_status clprim_metadata_string(const clprim_metadata* value, const char** text,
                                     size_t* length) {
    return read_text(value, text, length, &clprim::Metadata::as_string);
}

clprim_status clprim_metadata_bool(const clprim_metadata* value, bool* result) {
    return read_metadata(value, result, &clprim::Metadata::as_bool);
}

clprim_status clprim_metadata_signed(const clprim_metadata* value, int64_t* result) {
    return read_metadata(value, result, &clprim::Metadata::as_signed);
}

clprim_status clprim_metadata_unsigned(const clprim_metadata* value, uint64_t* result) {
    return read_metadata(value, result, &clprim::Metadata::as_unsigned);
}

clprim_status clprim_metadata_real(const clprim_metadata* value, double* result) {
    return read_metadata(value, result, &clprim::Metadata::as_real);
}

clprim_status clprim_metadata_length(const clprim_metadata* array, size_t* length) {
    return read_metadata(array, length, &clprim::Metadata::size);
}

clprim_status clprim_metadata_elements(const clprim_metadata* array, size_t limit,
                                       clprim_elements** elements) {
    return make_handle("elements", elements, [&] { return to_metadata(array).elements(limit); });
}

void clprim_elements_release(clprim_elements* elements) { delete elements; }

size_t clprim_elements_count(const clprim_elements* elements) {
    return elements == nullptr ? 0 : elements->items.size();
}

clprim_status clprim_elements_at(const clprim_elements* elements, size_t index,
                                 const clprim_metadata** value) {
    return give_metadata(value,
                         [&] { return &item_at(required("elements", elements).items, index); });
}
