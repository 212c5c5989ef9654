#!/usr/bin/env bash
# The host code under ASan and UBSan, and the threaded tests under TSan, on pocl.
set -euo pipefail
cd "$(dirname "$0")/.."
# Only pocl is loaded: other drivers leak as they start, and are not what is being checked.
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd CLPRIM_TEST_CORE=1 CLPRIM_TEST_PROFILES=own,cayman
export LSAN_OPTIONS=suppressions=$PWD/tests/support/leaks.supp:print_suppressions=0
export TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1

cmake --preset asan --log-level=WARNING
cmake --build build-asan --target clprim_sanitized
ctest --test-dir build-asan --label-regex 'device|host' --parallel "$(nproc)" --output-on-failure --no-tests=error

cmake --preset tsan --log-level=WARNING
cmake --build build-tsan --target test_runtime
build-tsan/tests/test_runtime --test-suite=threads
