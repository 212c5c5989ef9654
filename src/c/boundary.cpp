#include "c/boundary.hpp"

#include <array>
#include <new>

namespace clprim::c {
namespace {

// Of fixed size, so that reporting a failure cannot fail.
thread_local std::array<char, 16384> last_error{};

clprim_status keep_error(clprim_status status, std::string_view message) {
    last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
    return status;
}

}  // namespace

static_assert(static_cast<int>(Status::invalid_argument) == CLPRIM_INVALID_ARGUMENT &&
              static_cast<int>(Status::driver_failed) == CLPRIM_DRIVER_FAILED);

clprim_status record_failure() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return keep_error(static_cast<clprim_status>(error.status()), error.what());
    } catch (const std::bad_alloc&) {
        return keep_error(CLPRIM_OUT_OF_MEMORY, "out of host memory");
    } catch (const std::logic_error& error) {
        return keep_error(CLPRIM_INVALID_ARGUMENT, error.what());
    } catch (const std::exception& error) {
        return keep_error(CLPRIM_DRIVER_FAILED, error.what());
    } catch (...) {
        return keep_error(CLPRIM_DRIVER_FAILED, "the driver or a callback threw an exception");
    }
}

void check_struct_size(std::string_view name, std::size_t size) {
    constexpr std::size_t largest = 1024;
    require(size > 0 && size <= largest && size % sizeof size == 0, name, " has a size field of ",
            size, "; start it from its _INIT macro");
}

void copy_struct_in(std::string_view name, const void* given, void* known, std::size_t known_size) {
    std::size_t size = 0;
    std::memcpy(&size, given, sizeof size);
    check_struct_size(name, size);
    const std::span bytes(static_cast<const unsigned char*>(given), size);
    const auto unknown = bytes.subspan(std::min(size, known_size));
    if (std::any_of(unknown.begin(), unknown.end(), [](unsigned char byte) { return byte != 0; })) {
        fail(Status::unsupported, name, " sets a field that clprim " CLPRIM_VERSION " lacks");
    }
    std::memcpy(known, given, size - unknown.size());
}

}  // namespace clprim::c

const char* clprim_last_error() { return clprim::c::last_error.data(); }

const char* clprim_version() { return CLPRIM_VERSION; }
