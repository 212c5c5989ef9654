#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "bench/cases.hpp"

namespace clprim::test {

/// Every case as a device with little memory gets it, with few copies.
inline std::vector<bench::Benchmark> small_cases(std::uint64_t memory_bytes) {
    std::vector<bench::Benchmark> all = bench::benchmarks({true, memory_bytes, memory_bytes, 0});
    for (bench::Benchmark& benchmark : all)
        benchmark.copies = std::min<std::size_t>(benchmark.copies + 1, 3);
    return all;
}

/// Makes a scan's generated source subtract where it should add, and leaves any other as it is.
inline std::string spoil_sums(std::string source) {
    const std::size_t line = source.find("#define OPERATOR ");
    if (line == std::string::npos) return source;
    return source.replace(line, source.find('\n', line) - line,
                          "#define OPERATOR(a, b) ((a) - (b))");
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

}  // namespace clprim::test
