#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <span>
#include <string>

#include "base/text.hpp"

namespace clprim::test {

/// A fresh folder that goes away with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder()
        : path_(std::filesystem::temp_directory_path() /
                concat("clprim-test-", std::random_device()())) {
        std::filesystem::create_directory(path_);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    std::filesystem::path write(std::string_view name, std::string_view contents) const {
        std::ofstream(path_ / name, std::ios::binary) << contents;
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

inline std::string contents_of(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    REQUIRE(file.is_open());
    return {std::istreambuf_iterator<char>(file), {}};
}

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// Checks that `action` throws `status` with a one-line message that contains `cause`.
template <typename Action>
void check_refusal(Status status, std::string_view cause, const Action& action) {
    try {
        action();
        FAIL_CHECK(concat("accepted, and should be refused with: ", cause));
    } catch (const Error& error) {
        const std::string message = error.what();
        INFO(concat("wanted: ", cause, "\n  got: ", message));
        CHECK(error.status() == status);
        CHECK(message.find(cause) != std::string::npos);
        CHECK(message.find('\n') == std::string::npos);
    }
}

}  // namespace clprim::test
