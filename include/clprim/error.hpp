#pragma once

#include <clprim/export.h>

#include <stdexcept>
#include <string>

namespace clprim {

/// Why a call failed. Later releases may add values.
enum class Status {
    invalid_argument = 1,  ///< Includes a mistake in the caller's own OpenCL C.
    invalid_file = 2,      ///< Missing, unreadable, unwritable or malformed.
    unsupported = 3,       ///< A valid request that this device or release cannot serve.
    no_device = 4,
    build_failed = 5,  ///< The driver rejected one of our kernels; the message has its log.
    out_of_memory = 6,
    driver_failed = 7,
};

/// What every call throws. The message names the argument and its limit, or the driver's call.
class CLPRIM_API Error : public std::runtime_error {
public:
    Error(Status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    [[nodiscard]] Status status() const noexcept { return status_; }

private:
    Status status_;
};

}  // namespace clprim
