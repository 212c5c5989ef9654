#include "bench/cases.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/numbers.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "runtime/opencl.hpp"

namespace clprim::bench {
namespace {

constexpr std::size_t two_to(int power) { return std::size_t{1} << power; }

Task bytes_task(std::size_t bytes) {
    return {.input = Type::u8, .output = Type::u8, .columns = bytes};
}

Task scan_task(Type type, std::size_t count) { return {Work::scan, type, type, 1, count}; }

Task table_task(std::size_t rows, std::size_t columns) {
    return {Work::table, Type::u8, Type::u32, rows, columns};
}

Task softmax_task(std::size_t rows, std::size_t columns) {
    return {.work = Work::softmax, .rows = rows, .columns = columns};
}

Task matvec_task(std::size_t rows, std::size_t columns) {
    return {.work = Work::matvec, .rows = rows, .columns = columns};
}

class CaseList {
public:
    explicit CaseList(bool is_cpu) : is_cpu_(is_cpu) {
        add_ceilings();
        add_scans();
        add_tables();
        add_softmaxes();
        add_matvecs();
        add_batches();
        add_latencies();
    }

    [[nodiscard]] const std::vector<Benchmark>& all() const { return all_; }

private:
    Benchmark& add(const std::string& name, const Task& task, Scope scope = Scope::full) {
        const Ceiling ceiling = task.work == Work::matvec ? Ceiling::read : Ceiling::copy;
        return all_.emplace_back(Benchmark{name, task, ceiling, scope});
    }

    Benchmark& add_awkward(const std::string& name, const Task& task, const Task& round) {
        Benchmark& benchmark = add(name, task);
        benchmark.round_task = round;
        return benchmark;
    }

    void add_portable(const std::string& name, const Task& task, Scope scope) {
        add(name + "-portable", task, is_cpu_ ? Scope::by_name : scope).portable = true;
    }

    /// A primitive's main case, and the same on the portable plan, misaligned and at smaller sizes.
    void add_family(const std::string& name, const Task& task, Task (*with_power)(int power)) {
        add(name, task, Scope::summary).series = name;
        add_portable(name, task, Scope::quick);
        add_awkward(name + "-misaligned", task, task).task.offset = 1;
        for (int power = 10; power <= 26; power += 2) {
            const bool is_smaller = two_to(power) < task.rows * task.columns;
            const Scope scope = !is_smaller                  ? Scope::by_name
                                : power == 10 || power == 20 ? Scope::quick
                                                             : Scope::full;
            add(concat(name, "-2^", power), with_power(power), scope).series = name;
        }
    }

    void add_ceilings() {
        const std::size_t bytes = two_to(is_cpu_ ? 28 : 30);
        add("copy", bytes_task(bytes), Scope::quick);
        add("read", bytes_task(bytes), Scope::quick).ceiling = Ceiling::read;
        add("multiply-add", {}, Scope::quick).ceiling = Ceiling::multiply_add;
        add("upload", bytes_task(two_to(28)), Scope::quick).ceiling = Ceiling::upload;
        add("download", bytes_task(two_to(28)), Scope::quick).ceiling = Ceiling::download;
    }

    void add_scans() {
        const std::size_t count = two_to(is_cpu_ ? 26 : 28);
        const Task plain = scan_task(Type::u32, count);
        add_family("scan-u32", plain,
                   [](int power) { return scan_task(Type::u32, two_to(power)); });
        add_awkward("scan-u32-odd", scan_task(Type::u32, count - 1), plain);
        add("scan-u32-backward", plain).task.backward = true;
        add("scan-u32-segmented", plain).task.segmented = true;
        add("scan-f32", scan_task(Type::f32, count), Scope::quick);
        add("scan-u64", scan_task(Type::u64, count / 2));
        add("scan-u32-host", scan_task(Type::u32, two_to(26))).mode = Mode::host_views;
    }

    void add_tables() {
        const std::size_t side = is_cpu_ ? 8192 : 16384;
        const Task plain = table_task(side, side);
        add_family("sat-u8", plain,
                   [](int power) { return table_task(two_to(power / 2), two_to(power / 2)); });
        add_awkward("sat-u8-odd", table_task(side - 1, side - 1), plain);
        add("sat-u8-3840x2160", table_task(2160, 3840));
        add("sat-u8-classic", plain, Scope::quick).task.classic = true;
        add("sat-f32", {.work = Work::table, .rows = side, .columns = side});
        add("transpose-f32", {.work = Work::transpose, .rows = side, .columns = side});
    }

    void add_softmaxes() {
        const std::size_t count = two_to(is_cpu_ ? 25 : 27);
        const Task plain = softmax_task(count / 4096, 4096);
        add_family("softmax-4096", plain, [](int power) {
            const std::size_t columns = two_to(std::min(power, 12));
            return softmax_task(two_to(power) / columns, columns);
        });
        for (const std::size_t columns : {4095, 4097})
            add_awkward(concat("softmax-", columns), softmax_task(count / columns, columns), plain);
        for (const std::size_t columns : {128, 1024, 32000})
            add(concat("softmax-", columns), softmax_task(count / columns, columns));
        add("softmax-1024x128256", softmax_task(1024, 128256));
        add("softmax-1x128256", softmax_task(1, 128256));
    }

    void add_matvecs() {
        const Task plain = matvec_task(14336, 4096);
        add_family("matvec-q4_k", plain, [](int power) {
            const int column_power = std::clamp(power / 2, 8, 12);
            return matvec_task(two_to(power - column_power), two_to(column_power));
        });
        add_awkward("matvec-q4_k-odd", matvec_task(14337, 4096), plain);
        add("matvec-q4_k-4096x14336", matvec_task(4096, 14336));
        add("matvec-q4_k-128256x4096", matvec_task(128256, 4096)).series = "matvec-q4_k";
        add("matvec-q4_k-exact", plain).task.precision = Precision::exact;
        add("matvec-q4_k-fast", plain, Scope::quick).task.precision = Precision::fast;
        for (const Format format : {Format::q4_0, Format::q6_k, Format::q8_0}) {
            Task task = plain;
            task.format = format;
            const std::string name = "matvec-" + to_lower(clprim::name_of(format));
            add(name, task);
            add(name + "-fast", task).task.precision = Precision::fast;
        }
    }

    void add_batches() {
        Task task = matvec_task(14336, 4096);
        for (const std::size_t vectors : {2, 4, 8, 16, 32, 64}) {
            task.vectors = vectors;
            const std::string name = concat("matvec-q4_k-x", vectors);
            add(name, task);
            if (vectors == 8) add(name + "-fast", task).task.precision = Precision::fast;
        }
        task.vectors = 512;
        task.precision = Precision::fast;
        add("matvec-q4_k-x512", task);
        add_portable("matvec-q4_k-x512", task, Scope::full);
        for (Benchmark& benchmark : all_) {
            if (benchmark.task.vectors >= (is_cpu_ ? 16 : 512))
                benchmark.ceiling = Ceiling::multiply_add;
        }
    }

    void add_latencies() {
        for (const Task& task : {scan_task(Type::u32, 1024), table_task(32, 32),
                                 softmax_task(1, 1024), matvec_task(4, 256)}) {
            Benchmark& call = add(concat("call-", name_of(task.work)), task,
                                  task.work == Work::scan ? Scope::quick : Scope::full);
            call.ceiling = Ceiling::launch;
            call.mode = Mode::host_time;
        }
        Benchmark& first = add("first-result", scan_task(Type::u32, 1024));
        first.ceiling = Ceiling::none;
        first.mode = Mode::first_result;
    }

    bool is_cpu_;
    std::vector<Benchmark> all_;
};

std::size_t footprint(const Task& task) {
    return weight_bytes(task) + input_elements(task) * size_of(task.input) +
           output_elements(task) * size_of(task.output);
}

/// A quarter of the memory leaves room for the ceiling's buffers and for scratch.
void reduce_to_fit(Benchmark& benchmark, const Capacity& capacity) {
    Task& task = benchmark.task;
    std::size_t& extent = task.rows > 1 ? task.rows : task.columns;
    const auto fits = [&] {
        const std::size_t output = (output_elements(task) + task.offset) * size_of(task.output);
        return std::max(output, weight_bytes(task)) <= capacity.max_buffer_bytes &&
               footprint(task) <= capacity.memory_bytes / 4;
    };
    // Matvec is checked by its relative error, which in a few rows may be all cancellation.
    const std::size_t least = task.work == Work::matvec ? 64 : 1;
    while (extent > least && !fits()) {
        extent = extent / 2 | extent % 2;
        benchmark.reduced = true;
        benchmark.round_task.reset();
    }
}

void choose_copies(Benchmark& benchmark, const Capacity& capacity) {
    constexpr std::size_t max_copies = 64;
    const std::uint64_t past_caches =
        std::max<std::uint64_t>(two_to(capacity.is_cpu ? 28 : 29), 4 * capacity.cache_bytes);
    const std::size_t wanted = std::min(past_caches, capacity.memory_bytes / 8);
    const std::size_t bytes = bytes_moved(benchmark.task);
    if (bytes == 0) return;
    const std::size_t copies = divide_up(wanted, bytes);
    const bool rotates = copies <= max_copies && benchmark.ceiling != Ceiling::multiply_add;
    benchmark.copies = rotates ? copies : 1;
    benchmark.cached = benchmark.copies < copies;
}

}  // namespace

Capacity capacity_of(const Device& device) {
    return {device.kind == DeviceKind::cpu, device.memory_bytes, device.max_buffer_bytes,
            device_info<cl_ulong>(device.handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)};
}

std::vector<Benchmark> benchmarks(const Capacity& capacity) {
    std::vector<Benchmark> all = CaseList(capacity.is_cpu).all();
    for (Benchmark& benchmark : all) {
        reduce_to_fit(benchmark, capacity);
        choose_copies(benchmark, capacity);
    }
    return all;
}

const Benchmark& find_benchmark(const std::vector<Benchmark>& all, std::string_view name) {
    std::vector<std::string_view> names;
    for (const Benchmark& benchmark : all) {
        if (benchmark.name == name) return benchmark;
        names.push_back(benchmark.name);
    }
    fail(Status::invalid_argument, "there is no case ", quote(name), suggest_names(name, names));
}

std::string_view name_of(Ceiling ceiling) {
    constexpr std::array names{"", "copy", "read", "multiply-add", "upload", "download", "launch"};
    return names.at(static_cast<std::size_t>(ceiling));
}

std::string_view name_of(Work work) {
    constexpr std::array names{"", "scan", "sat", "transpose", "softmax", "matvec"};
    return names.at(static_cast<std::size_t>(work));
}

std::size_t input_elements(const Task& task) {
    return (task.work == Work::matvec ? task.vectors : task.rows) * task.columns;
}

std::size_t output_elements(const Task& task) {
    return task.rows * (task.work == Work::matvec ? task.vectors : task.columns);
}

std::size_t weight_bytes(const Task& task) {
    if (task.work != Work::matvec) return 0;
    return task.rows * (task.columns / block_values(task.format)) * block_bytes(task.format);
}

std::size_t bytes_moved(const Task& task) {
    if (task.work == Work::matvec) return weight_bytes(task);
    if (task.work == Work::none) return task.columns;
    return footprint(task) + (task.segmented ? input_elements(task) : 0);
}

double operations(const Task& task) {
    // Softmax compares, subtracts, takes an exponential, adds and multiplies.
    constexpr std::array per_element{0.0, 1.0, 2.0, 0.0, 5.0, 2.0};
    return per_element.at(static_cast<std::size_t>(task.work)) *
           static_cast<double>(task.rows * task.columns * task.vectors);
}

std::string size_text(const Task& task) {
    const auto count_text = [](std::size_t count) {
        if (std::has_single_bit(count)) return concat("2^", std::countr_zero(count));
        if (std::has_single_bit(count + 1)) return concat("2^", std::countr_one(count), " - 1");
        return concat(count);
    };
    if (task.columns == 0) return "";
    if (task.work == Work::none) return count_text(task.columns) + " bytes";
    if (task.work == Work::scan) return count_text(task.columns);
    return concat(task.rows, " x ", task.columns,
                  task.vectors > 1 ? concat(" x ", task.vectors) : "");
}

}  // namespace clprim::bench
