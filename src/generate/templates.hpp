#pragma once

#include <span>
#include <string_view>

namespace clprim {

struct Template {
    std::string_view path;
    std::string_view text;
};

/// The files of kernels/, embedded at build time.
std::span<const Template> embedded_templates();

}  // namespace clprim
