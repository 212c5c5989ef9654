#!/usr/bin/env bash
# Runs the device suites of build/ on the OpenCL implementations other than pocl, or on those named:
#   scripts/other-devices.sh [rusticl] [oclgrind] [intel]
# Each sees only its own driver, and fails if that has no device. By default the collectives run, and
# the catalogue's core cases against their references and the stored records; with CLPRIM_TEST_ALL=1,
# every device suite in its core form.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$(realpath "${CLPRIM_BUILD:-build}")
vendors=$(mktemp -d)
trap 'rm -r "$vendors"' EXIT

# run_suites LIBRARY DEVICE PROFILES
run_suites() {
    echo "$1" >"$vendors/only.icd"
    local suites=(--tests-regex '^(collectives|compare)$')
    [[ -z ${CLPRIM_TEST_ALL:-} ]] || suites=(--label-regex device)
    env -u CLPRIM_TEST_ALL -u OCL_ICD_FILENAMES CLPRIM_TEST_CORE=1 \
        OCL_ICD_VENDORS="$vendors" CLPRIM_DEVICE="$2" CLPRIM_TEST_PROFILES="$3" \
        ctest --test-dir "$build" "${suites[@]}" --parallel "$(nproc)" --verbose --no-tests=error |
        grep --line-buffered -Ev '^[0-9]+: (Test command|Working Directory|Test timeout|\[doctest\] (doctest|run with)|====)|^$'
}

on_rusticl() {
    RUSTICL_ENABLE=llvmpipe run_suites libRusticlOpenCL.so.1 rusticl own,reproducible
}

# Oclgrind reports faults in its log and never in the exit status.
# Optimised, it turns a vector store into one of `undef` and reports that.
on_oclgrind() {
    local log=$vendors/oclgrind.log
    OCLGRIND_BUILD_OPTIONS=-cl-opt-disable OCLGRIND_MAX_WGSIZE=256 OCLGRIND_LOCAL_MEM_SIZE=32768 \
        OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 \
        run_suites /usr/lib/oclgrind/liboclgrind-rt-icd.so oclgrind cayman | tee "$log"
    if grep -Eq 'Kernel: |Oclgrind - OpenCL runtime error|OCLGRIND FATAL' "$log"; then
        echo "Oclgrind reported a fault." >&2
        return 1
    fi
}

on_intel() {
    local prefix=${CLPRIM_INTEL_RUNTIME:-$build/intel} conda
    if [[ ! -f $prefix/lib/intel-ocl-cpu/libintelocl.so ]]; then
        conda=$(command -v micromamba || command -v mamba || command -v conda) || {
            echo "Intel's OpenCL runtime comes from conda-forge: install micromamba first." >&2
            return 1
        }
        echo "Installing Intel's OpenCL runtime from conda-forge in $prefix." >&2
        "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge intel-opencl-rt
    fi
    # With an older libstdc++ already loaded, the runtime drops out without a word.
    LD_PRELOAD=$prefix/lib/libstdc++.so.6 \
        run_suites "$prefix/lib/intel-ocl-cpu/libintelocl.so" intel own,gcn,reproducible
}

scripts/packages.sh devices
(($# > 0)) || set -- rusticl oclgrind intel
for name in "$@"; do
    echo "== $name"
    "on_$name"
done
