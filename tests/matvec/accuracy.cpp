#include <cmath>

#include "matvec/trials.hpp"

namespace clprim::test {
namespace {

/// Runs each kernel, with each way of rounding, on an x that `change` has been at.
void check_activations(const std::string& name, const std::function<void(HostArray&)>& change) {
    std::vector<MatvecTrial> products(core_products.begin(), core_products.end());
    products.push_back({Format::q4_k, 21, 768, {}, Precision::exact});
    products.push_back({Format::q4_k, 21, 768, {}, Precision::fast});
    if (core_only()) products.resize(2);
    for (const MatvecTrial& product : products) {
        check_everywhere({concat("matvec/", name, '/', product.columns), [&](Trial& trial) {
                              const HostWeights weights = random_weights(
                                  trial.random(), product.format, product.rows, product.columns);
                              HostArray x = random_x(trial.random(), product);
                              change(x);
                              try_matvec(trial, product, weights.tensor(), x);
                          }});
    }
}

void multiply_every(HostArray& x, std::size_t distance, double factor) {
    for (std::size_t index = distance / 2; index < x.size(); index += distance)
        x.set_real(index, x.real(index) * factor);
}

}  // namespace

TEST_CASE("outliers stay within the bound") {
    check_activations("outliers", [](HostArray& x) { multiply_every(x, 251, 250); });
    check_activations("huge-outliers", [](HostArray& x) { multiply_every(x, 251, 6e4); });
}

TEST_CASE("at fast, an outlier that meets only zeros does not drown its neighbours") {
    check_sampled({"matvec/idle-outlier", [](Trial& trial) {
                       HostWeights weights = random_weights(trial.random(), Format::q4_0, 21, 32);
                       for (std::size_t row = 0; row < weights.rows; ++row)
                           weights.bytes[18 * row + 2] = std::byte{0x88};
                       HostArray x = random_array(trial.random(), Type::f32, {32});
                       x.set_real(0, 300);
                       try_matvec(trial, {.precision = Precision::fast}, weights.tensor(), x);
                   }});
}

TEST_CASE("very large and very small activations stay within the bound") {
    check_activations("large", [](HostArray& x) { multiply_every(x, 1, 1e33); });
    check_activations("small", [](HostArray& x) { multiply_every(x, 1, 1e-30); });
}

TEST_CASE("activations of one sign, or all zero, stay within the bound") {
    check_activations("positive", [](HostArray& x) {
        for (std::size_t index = 0; index < x.size(); ++index) x.set_real(index, 2048);
    });
    check_activations("zero", [](HostArray& x) { multiply_every(x, 1, 0); });
}

TEST_CASE("a NaN spoils its own vector and no other") {
    check_activations("nan", [](HostArray& x) { x.set_real(x.size() - 40, NAN); });
}

TEST_CASE("the largest codes times the largest activations do not overflow an integer sum") {
    for (const Format format : {Format::q4_k, Format::q5_0, Format::q6_k, Format::q8_0}) {
        if (core_only() && format != Format::q4_k) continue;
        check_sampled(
            {"matvec/saturated/" + name_of(format), [&](Trial& trial) {
                 // Every f16 of these bytes is finite, and nearly every code the largest.
                 HostWeights weights = random_weights(trial.random(), format, 9, 768);
                 std::fill(weights.bytes.begin(), weights.bytes.end(),
                           std::byte(format == Format::q8_0 ? 0x7f : 0xff));
                 const std::size_t size = block_bytes(format);
                 for (std::size_t block = 0; block < weights.bytes.size(); block += size) {
                     weights.bytes[block + (format == Format::q6_k ? 209 : 1)] = std::byte{0x20};
                     if (format == Format::q4_k) weights.bytes[block + 3] = std::byte{0x20};
                 }
                 try_matvec(trial, {.precision = Precision::fast}, weights.tensor(),
                            array_of(Type::f32, std::vector<double>(768, -1)));
             }});
    }
}

TEST_CASE("at exact, a row of tiny weights is as accurate as its neighbours") {
    check_everywhere({"matvec/tiny-rows", [](Trial& trial) {
                          constexpr std::size_t rows = 21;
                          constexpr std::size_t columns = 768;
                          HostWeights host =
                              random_weights(trial.random(), Format::q4_k, rows, columns);
                          for (std::size_t block = 0; block < rows * 3; ++block) {
                              const double scale = block / 3 % 2 == 0 ? 0x1p-24 : 1000;
                              store_real(Type::f16, &host.bytes[block * 144], scale);
                              store_real(Type::f16, &host.bytes[block * 144 + 2], 7 * scale);
                          }
                          const HostArray x = random_array(trial.random(), Type::f32, {columns});
                          const View y = trial.output(Type::f32, {rows});
                          matvec(trial.context(), Weights(trial.context(), host.tensor()),
                                 trial.input(x), y, {.precision = Precision::exact});
                          trial.expect(y, [&] {
                              Expectation expected{reference_product(host.tensor(), x)};
                              for (std::size_t row = 0; row < rows; ++row) {
                                  double squares = 0;
                                  for (const double value : decode_row(host.tensor(), row))
                                      squares += value * value;
                                  expected.tolerances.push_back(1e-5 * std::sqrt(squares));
                              }
                              return expected;
                          });
                      }});
}

}  // namespace clprim::test
