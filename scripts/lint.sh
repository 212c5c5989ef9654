#!/usr/bin/env bash
# Formatting and static checks of every source file. Needs the build folder of `./run test`.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/packages.sh checks
scripts/python-tools.sh

tracked() { git ls-files -z -- "$@" ':!tests/data'; }

tracked '*.cpp' '*.hpp' '*.c' '*.h' '*.cl' '*.cu' | xargs -0 clang-format-15 --dry-run --Werror
tracked '*.sh' run .ci/run | xargs -0 shellcheck
if git grep -nwE 'TO[D]O|FIX[M]E' -- kernels include src bench examples ':!src/verify'; then
    echo "Finish the work, or file an issue." >&2
    exit 1
fi

build/venv/bin/ruff check .
build/venv/bin/ruff format --check .
tracked '*.py' '*.pyi' ':!tests' | xargs -0 build/venv/bin/mypy --strict

# Each target is one unity file there, so the standard headers are examined once a target.
run-clang-tidy-15 -quiet -j "$(nproc)" -p build -extra-arg=-Wno-unknown-warning-option \
    -config-file .clang-tidy '\.(c|cpp|cxx)$' >build/clang-tidy.log 2>&1 || {
    grep -Ev 'warnings? generated|^clang-tidy-15 ' build/clang-tidy.log
    exit 1
}
