#pragma once

// What the CUDA peers share.

#include <cuda_runtime.h>

#include <memory>
#include <optional>
#include <stdexcept>

#include "bench/job.hpp"

namespace clprim::bench {

inline void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Makes the CUDA device of the same name current; none if there is none, or no driver.
inline std::optional<cudaDeviceProp> select_cuda_device(const Device& device) {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return std::nullopt;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp properties{};
        if (cudaGetDeviceProperties(&properties, index) == cudaSuccess &&
            device.name == properties.name && cudaSetDevice(index) == cudaSuccess)
            return properties;
    }
    return std::nullopt;
}

template <typename Element>
using CudaArray = std::shared_ptr<Element>;

/// `count` elements that start `offset` elements past an aligned address, and are copied from
/// `initial` unless that is null.
template <typename Element>
CudaArray<Element> cuda_array(std::size_t count, std::size_t offset = 0,
                              const void* initial = nullptr) {
    void* start = nullptr;
    check_cuda(cudaMalloc(&start, (offset + count) * sizeof(Element)));
    CudaArray<Element> array(static_cast<Element*>(start) + offset,
                             [start](Element*) { cudaFree(start); });
    if (initial != nullptr)
        check_cuda(
            cudaMemcpy(array.get(), initial, count * sizeof(Element), cudaMemcpyHostToDevice));
    return array;
}

inline void wait_for_cuda() { check_cuda(cudaDeviceSynchronize()); }

}  // namespace clprim::bench
