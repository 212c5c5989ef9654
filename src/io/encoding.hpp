#pragma once

#include <string>
#include <string_view>

namespace clprim::io {

/// Whether the start of `file` is text in UTF-8, UTF-16, UTF-32 or an 8-bit code page.
bool looks_like_text(std::string_view file);

/// The text in UTF-8 with no byte-order mark, minus signs and full-width digits in ASCII, and a
/// no-break space as the one byte `no_break_space`. The result is a view of `file` or of `storage`.
std::string_view normalise_text(std::string_view file, std::string& storage);

/// UTF-8 never holds this byte.
constexpr char no_break_space = '\xff';

}  // namespace clprim::io
