#pragma once

#include <cstdint>

namespace clprim {

/// SplitMix64 (Steele, Lea and Flood, 2014). Every method uses exact arithmetic only, so a seed
/// gives the same inputs on every machine. Saved records depend on that.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    std::uint64_t below(std::uint64_t limit) { return bits() % limit; }

    /// In [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    /// Bell-shaped, with mean 0 and deviation near 1: the sum of four uniform values.
    double normal() {
        std::uint64_t sum = 0;
        for (std::uint64_t rest = bits(); rest != 0; rest >>= 16) sum += rest & 0xffff;
        return (static_cast<double>(sum) - 131070) * (1.0 / 37837);
    }

private:
    std::uint64_t state_;
};

}  // namespace clprim
