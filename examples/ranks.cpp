// A scan, a summed-area table and a matvec, split over MPI ranks with one device each:
//     mpirun -n 3 ranks MODEL.gguf TENSOR
// Each rank also computes the whole on its own device, to check its share against.

#include <mpi.h>

#include <clprim/clprim.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "example.hpp"

namespace {

struct Rank {
    int index = 0;
    int count = 1;

    /// Where the share of rank `other` starts, of `length` items.
    [[nodiscard]] std::size_t start(std::size_t length, int other) const {
        return length * other / count;
    }
    /// Of the first axis.
    [[nodiscard]] clprim::View share(const clprim::View& whole) const {
        const std::size_t first = start(whole.shape()[0], index);
        return whole.slice(0, first, start(whole.shape()[0], index + 1) - first);
    }
};

/// The ranks of one machine take its GPUs in turn.
clprim::Context open_own_device() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int turn = 0;
    MPI_Comm_rank(machine, &turn);
    MPI_Comm_free(&machine);
    const std::vector<clprim::Device> devices = clprim::devices();
    std::vector<std::string> gpus;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        if (devices[index].kind == clprim::DeviceKind::gpu) gpus.push_back(std::to_string(index));
    }
    return clprim::Context::open({.device = gpus.size() < 2 ? "" : gpus[turn % gpus.size()]});
}

/// The same on every rank.
template <typename Element>
std::vector<Element> sample(std::size_t length) {
    std::minstd_rand random;
    std::vector<Element> values(length);
    for (Element& value : values) value = static_cast<Element>(random() % 256);
    return values;
}

/// The sum of `totals` over the ranks before this one.
std::vector<std::uint32_t> sum_before(const Rank& rank, const std::vector<std::uint32_t>& totals) {
    std::vector<std::uint32_t> before(totals.size());
    MPI_Exscan(totals.data(), before.data(), static_cast<int>(totals.size()), MPI_UINT32_T, MPI_SUM,
               MPI_COMM_WORLD);
    // MPI leaves the first rank's undefined.
    return rank.index == 0 ? std::vector<std::uint32_t>(totals.size()) : before;
}

bool same_share(const Rank& rank, std::size_t rows, const std::vector<std::uint32_t>& split,
                const std::vector<std::uint32_t>& whole) {
    const std::size_t first = rank.start(rows, rank.index) * (whole.size() / rows);
    const std::size_t end = rank.start(rows, rank.index + 1) * (whole.size() / rows);
    return std::equal(split.data() + first, split.data() + end, whole.data() + first);
}

/// A first pass finds each share's total, and a second goes on from the totals before it.
bool split_scan(const clprim::Context& context, const Rank& rank) {
    const auto values = sample<std::uint32_t>(1'000'003);
    std::vector<std::uint32_t> split(values.size()), whole(values.size()), total(1);
    const clprim::Shape one_value;
    clprim::scan(context, rank.share(values), rank.share(split),
                 {.total = clprim::View(total, one_value)});
    const std::vector<std::uint32_t> carry = sum_before(rank, total);
    clprim::scan(context, rank.share(values), rank.share(split),
                 {.carry = clprim::View(carry, one_value)});

    clprim::scan(context, values, whole);
    return same_share(rank, values.size(), split, whole);
}

/// The same with strips of an image, whose total is the last row of their table.
bool split_table(const clprim::Context& context, const Rank& rank) {
    const clprim::Shape shape{1001, 777};
    const auto pixels = sample<std::uint8_t>(shape.elements());
    std::vector<std::uint32_t> split(pixels.size()), whole(pixels.size());
    const clprim::View strip = rank.share({pixels, shape}), table = rank.share({split, shape});
    clprim::summed_area_table(context, strip, table);
    const std::uint32_t* end = split.data() + rank.start(shape[0], rank.index + 1) * shape[1];
    const std::vector<std::uint32_t> above = sum_before(rank, {end - shape[1], end});
    clprim::summed_area_table(context, strip, table, {.above = above});

    clprim::summed_area_table(context, {pixels, shape}, {whole, shape});
    return same_share(rank, shape[0], split, whole);
}

/// Each device holds only its rows of the weights, and every rank ends with all of y.
bool split_matvec(const clprim::Context& context, const Rank& rank, const clprim::Tensor& matrix) {
    if (matrix.shape.size() != 2 || matrix.shape[0] < static_cast<std::size_t>(rank.count)) {
        throw std::runtime_error("the tensor must be a matrix with a row for every rank");
    }
    const std::size_t rows = matrix.shape[0], row_bytes = matrix.data.size() / rows;
    std::vector<int> starts, counts;
    for (int other = 0; other < rank.count; ++other) {
        starts.push_back(static_cast<int>(rank.start(rows, other)));
        counts.push_back(static_cast<int>(rank.start(rows, other + 1)) - starts.back());
    }
    clprim::Tensor part = matrix;
    part.shape[0] = counts[rank.index];
    part.data = matrix.data.subspan(starts[rank.index] * row_bytes, part.shape[0] * row_bytes);

    const auto x = sample<float>(matrix.shape[1]);
    std::vector<float> split(rows), whole(rows);
    const clprim::MatvecOptions exact{.precision = clprim::Precision::exact};
    clprim::matvec(context, {context, part}, x, rank.share(split), exact);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_FLOAT, split.data(), counts.data(), starts.data(),
                   MPI_FLOAT, MPI_COMM_WORLD);

    clprim::matvec(context, {context, matrix}, x, whole, exact);
    double difference = 0, norm = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        difference = std::hypot(difference, split[row] - whole[row]);
        norm = std::hypot(norm, whole[row]);
    }
    // Both are within 1e-5 of the true product.
    return difference <= 2e-5 * norm;
}

void report(const Rank& rank, const char* name, bool matches) {
    if (!matches) throw std::runtime_error(std::string(name) + " differs from one device's");
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank.index == 0) std::printf("%s on %d ranks matches one device\n", name, rank.count);
}

void run_ranks(const std::vector<std::string>& words) {
    Rank rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank.index);
    MPI_Comm_size(MPI_COMM_WORLD, &rank.count);
    const clprim::Model model(words[0]);
    const clprim::Context context = open_own_device();
    report(rank, "scan", split_scan(context, rank));
    report(rank, "table", split_table(context, rank));
    report(rank, "matvec", split_matvec(context, rank, model.tensor(words[1])));
}

}  // namespace

int main(int count, char** words) {
    MPI_Init(&count, &words);
    const int status = run_example(count, words, 2, "MODEL.gguf TENSOR", run_ranks);
    // The other ranks may be waiting for this one.
    if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    return status;
}
