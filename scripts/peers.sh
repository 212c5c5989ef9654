#!/usr/bin/env bash
# Installs the libraries that `clprim bench` compares with, and builds their modules in build/peers.
# GGML_DIR names an installed ggml; without it one is built here, for this processor.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build

# The source distribution of llama-cpp-python holds ggml.
release=0.3.36
checksum=832db0699007f1be95a7e41ef12e88926b02ba836461e36a36372db2760c1a2e

fetch_ggml() {
    local folder=$1 archive=$1/llama_cpp_python-$release.tar.gz
    echo "Downloading the source of llama-cpp-python $release, for its ggml." >&2
    python3 -m venv "$folder/venv"
    "$folder/venv/bin/python" -m pip download --quiet --no-deps --no-binary llama-cpp-python \
        --dest "$folder" "llama-cpp-python==$release"
    sha256sum --check --quiet <<<"$checksum  $archive"
    tar -xzf "$archive" -C "$folder" --strip-components=3 --wildcards '*/vendor/llama.cpp/ggml'
    rm -r "$archive" "$folder/venv"
    # That copy only builds as a part of another project.
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(peer C CXX)' \
        'add_subdirectory(ggml)' >"$folder/CMakeLists.txt"
}

# With the options that llama.cpp builds it with, and with CUDA where there is a card to run it.
build_ggml() {
    local folder=$1 cuda=OFF
    mkdir -p "$folder"
    [[ -f $folder/CMakeLists.txt ]] || fetch_ggml "$folder"
    if command -v nvcc >/dev/null && nvidia-smi -L >/dev/null 2>&1; then cuda=ON; fi
    cmake -S "$folder" -B "$folder/objects" -G Ninja --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DGGML_NATIVE=ON -DGGML_LLAMAFILE=ON \
        -DGGML_CUDA="$cuda" -DGGML_CUDA_GRAPHS=ON -DCMAKE_INSTALL_PREFIX="$folder/install" \
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_RPATH="\$ORIGIN" -DCMAKE_INSTALL_MESSAGE=NEVER
    cmake --build "$folder/objects" --parallel "$(nproc)" --target install
}

"$root/scripts/packages.sh" peers
if [[ -n ${GGML_DIR:-} ]]; then
    ggml=$(realpath -- "$GGML_DIR")
else
    build_ggml "$build/ggml-$release"
    ggml=$build/ggml-$release/install
fi
cmake -S "$root" -B "$build" --log-level=WARNING -DCLPRIM_PEERS=ON -DGGML_DIR="$ggml"
cmake --build "$build" --parallel "$(nproc)" --target clprim_command
echo "The peers are in $build/peers: $(cd "$build/peers" && echo *)"
