#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

/// Runs `work` on the command line's `count` words, and reports what it throws.
template <typename Work>
int run_example(int given, char** words, int count, const char* usage, Work work) {
    if (given != count + 1) {
        std::fprintf(stderr, "usage: %s %s\n", words[0], usage);
        return 2;
    }
    try {
        work(std::vector<std::string>(words + 1, words + given));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
