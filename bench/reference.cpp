#include "bench/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "bench/cases.hpp"
#include "check/expectation.hpp"

namespace clprim::bench {
namespace {

template <typename Element>
Element* elements_of(HostArray& array) {
    return reinterpret_cast<Element*>(array.bytes.data());
}

/// Floats that are only added are small whole numbers, so that every order of addition is exact.
void fill_input(const Task& task, const Array& input, Random& random) {
    const std::size_t count = input_elements(task);
    if (task.input != Type::f32)
        return fill_bits({input.host, count * size_of(task.input)}, random);
    const bool only_added = task.work == Work::scan || task.work == Work::table;
    std::generate_n(input.as<float>(), count, [&] {
        return static_cast<float>(only_added ? static_cast<double>(random.below(15)) - 7
                                             : 2 * random.normal());
    });
}

template <typename Number>
void expect_scan(const Task& task, const DataCopy& arrays, Number* expected) {
    const Number* in = arrays.in.as<Number>();
    const auto* flags = arrays.flags.as<std::uint8_t>();
    Number sum = 0;
    for (std::size_t step = 0; step < task.columns; ++step) {
        const std::size_t index = task.backward ? task.columns - 1 - step : step;
        if (task.segmented && flags[index] != 0) sum = 0;
        expected[index] = sum += in[index];
    }
}

template <typename Pixel, typename Sum>
void expect_table(const Task& task, const Pixel* image, Sum* expected) {
    for (std::size_t row = 0, index = 0; row < task.rows; ++row) {
        Sum left = 0;
        for (std::size_t column = 0; column < task.columns; ++column, ++index) {
            left += image[index];
            expected[index] = row == 0 ? left : left + expected[index - task.columns];
        }
    }
}

void expect_transpose(const Task& task, const float* in, float* expected) {
    constexpr std::size_t band = 16;
    for (std::size_t first = 0; first < task.rows; first += band) {
        for (std::size_t column = 0; column < task.columns; ++column) {
            for (std::size_t row = first; row < std::min(first + band, task.rows); ++row)
                expected[column * task.rows + row] = in[row * task.columns + column];
        }
    }
}

/// The logits are small, so the exponentials need no shift.
void expect_softmax(const Task& task, const float* logits, float* expected) {
    for (std::size_t first = 0; first < task.rows * task.columns; first += task.columns) {
        const std::size_t end = first + task.columns;
        double sum = 0;
        for (std::size_t index = first; index < end; ++index)
            sum += expected[index] = std::exp(logits[index]);
        for (std::size_t index = first; index < end; ++index)
            expected[index] = static_cast<float>(expected[index] / sum);
    }
}

/// The first element that is further than `relative` from the one expected, or else their count.
std::size_t first_departure(const HostArray& expected, const std::byte* result, float relative) {
    const std::size_t count = expected.size();
    if (std::memcmp(result, expected.bytes.data(), expected.bytes.size()) == 0) return count;
    if (expected.type != Type::f32) {
        const auto differing = std::mismatch(expected.bytes.begin(), expected.bytes.end(), result);
        return static_cast<std::size_t>(differing.second - result) / expected.element_size;
    }
    const auto* wanted = reinterpret_cast<const float*>(expected.bytes.data());
    const auto* given = reinterpret_cast<const float*>(result);
    std::size_t index = 0;
    while (index < count &&
           std::abs(given[index] - wanted[index]) <= relative * std::abs(wanted[index]))
        ++index;
    return index;
}

}  // namespace

void fill_bits(std::span<std::byte> bytes, Random& random) {
    const std::size_t whole = bytes.size() / 8 * 8;
    for (std::size_t done = 0; done < whole; done += 8) {
        const std::uint64_t bits = random.bits();
        std::memcpy(bytes.data() + done, &bits, 8);
    }
    for (std::byte& byte : bytes.subspan(whole)) byte = static_cast<std::byte>(random.bits());
}

Reference::Reference(const Task& task, const DataCopy& arrays) : task_(task) {
    constexpr std::uint64_t mean_segment = 1024;
    Random random(1);
    fill_input(task, arrays.in, random);
    if (task.segmented) {
        std::generate_n(arrays.flags.as<std::uint8_t>(), task.columns,
                        [&] { return random.below(mean_segment) == 0; });
    }
    const float* floats = arrays.in.as<float>();
    if (task.work == Work::matvec) {
        expect_product(floats, random);
        return;
    }
    expected_ = HostArray(task.output, {output_elements(task)});
    if (task.work == Work::softmax) {
        expect_softmax(task, floats, elements_of<float>(expected_));
    } else if (task.work == Work::transpose) {
        expect_transpose(task, floats, elements_of<float>(expected_));
    } else if (task.work == Work::table && task.input == Type::u8) {
        expect_table(task, arrays.in.as<std::uint8_t>(), elements_of<std::uint32_t>(expected_));
    } else if (task.work == Work::table) {
        expect_table(task, floats, elements_of<float>(expected_));
    } else if (task.input == Type::u32) {
        expect_scan(task, arrays, elements_of<std::uint32_t>(expected_));
    } else if (task.input == Type::u64) {
        expect_scan(task, arrays, elements_of<std::uint64_t>(expected_));
    } else {
        expect_scan(task, arrays, elements_of<float>(expected_));
    }
}

void Reference::expect_product(const float* vectors, Random& random) {
    weights_ = random_weights(random, task_.format, task_.rows, task_.columns);
    std::vector<double> combined(task_.columns);
    for (std::size_t vector = 0; vector < task_.vectors; ++vector) {
        const double sign = signs_.emplace_back(random.below(2) == 0 ? 1 : -1);
        for (std::size_t column = 0; column < task_.columns; ++column)
            combined[column] += sign * vectors[vector * task_.columns + column];
    }
    expected_ = reference_product(weights_.tensor(), array_of(Type::f64, combined));
}

std::string Reference::product_fault(const float* result, double bound) const {
    double squared_error = 0;
    double squared_norm = 0;
    for (std::size_t row = 0; row < task_.rows; ++row) {
        double error = expected_.real(row);
        squared_norm += error * error;
        for (std::size_t vector = 0; vector < task_.vectors; ++vector)
            error -= signs_[vector] * result[vector * task_.rows + row];
        squared_error += error * error;
    }
    const double relative = std::sqrt(squared_error / squared_norm);
    if (relative <= bound) return "";
    return concat("the relative error is ", relative, ", and at most ", bound, " is allowed");
}

std::string Reference::find_fault(const std::byte* result, bool is_peer) const {
    if (task_.work == Work::matvec) {
        return product_fault(reinterpret_cast<const float*>(result),
                             error_bound(is_peer ? Precision::fast : task_.precision));
    }
    const float relative = task_.work != Work::softmax ? 0 : is_peer ? 1e-3F : 1e-5F;
    const std::size_t index = first_departure(expected_, result, relative);
    if (index == expected_.size()) return "";
    HostArray given(expected_.type, {1});
    std::memcpy(given.at(0), result + index * given.element_size, given.element_size);
    return concat("element ", index, " is ", element_text(given, 0), " and should be ",
                  element_text(expected_, index));
}

}  // namespace clprim::bench
