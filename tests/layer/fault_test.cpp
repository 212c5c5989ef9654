#include <set>

#include "layer/control.hpp"
#include "runtime/devices.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/scans.hpp"

namespace clprim::test {
namespace {

LayerControl& faults() { return *clprim_layer_control(); }

/// Runs `attempt` with its first OpenCL call failing, then its second, and so on to its last. After
/// each, `afterwards` runs with none failing.
void fail_each_call(const std::function<void()>& attempt, const std::function<void()>& afterwards) {
    for (long number = 1;; ++number) {
        faults().failed.clear();
        faults().failing_call = faults().calls + number;
        attempt();
        faults().failing_call = -1;
        if (faults().failed.empty()) {
            CHECK(number > 1);
            return;
        }
        INFO(concat("call ", number, ", ", faults().failed));
        afterwards();
    }
}

/// Only for what the library can do without: the disk cache, and a device's optional answers.
bool may_go_unnoticed(const std::string& call) {
    return call.empty() || call == "clGetProgramInfo" || call == "clCreateProgramWithBinary" ||
           call == "clBuildProgram" || call == "clGetDeviceIDs" || call == "clFlush";
}

void check_case_under_faults(const Case& checked, const Context& context,
                             const TrialOptions& options) {
    INFO(checked.name);
    REQUIRE(run_case(checked, context, options).verdict == Outcome::Verdict::passed);
    context.finish();
    const long references = faults().references;
    fail_each_call(
        [&] {
            const Outcome outcome = run_case(checked, context, options);
            const bool reported =
                outcome.detail.find(faults().failed + " failed") != std::string::npos;
            CHECK_MESSAGE(
                (faults().failed.empty() ? outcome.verdict == Outcome::Verdict::passed : reported),
                outcome.detail);
        },
        [&] {
            CHECK(run_case(checked, context, options).verdict == Outcome::Verdict::passed);
            CHECK(faults().references == references);
        });
}

}  // namespace

TEST_CASE("a failure while opening a device and compiling is reported, and leaks nothing") {
    const std::string device = default_context().device().name;
    const TemporaryFolder cache;
    const long references = faults().references;
    for (const bool cached : {false, true}) {
        std::optional<Context> context;
        const auto scan_ones = [&] {
            if (!context)
                context = Context::open(
                    {.device = device, .cache_folder = cached ? cache.path().string() : ""});
            std::vector<std::uint32_t> ones(100, 1);
            scan(*context, ones, ones);
            CHECK(ones.back() == 100);
        };
        scan_ones();
        context.reset();
        fail_each_call(
            [&] {
                try {
                    scan_ones();
                    CHECK_MESSAGE(may_go_unnoticed(faults().failed), faults().failed);
                } catch (const Error& error) {
                    CHECK(error.status() != Status::invalid_argument);
                    CHECK(!faults().failed.empty());
                }
            },
            [&] {
                if (context) scan_ones();
                context.reset();
                CHECK(faults().references == references);
            });
    }
    CHECK(faults().references == references);
}

TEST_CASE("a failure in any call of any primitive is reported, and leaves the context usable") {
    // Cases of one family make the same calls; without CLPRIM_TEST_ALL so do those of one
    // primitive.
    std::set<std::string> seen;
    for (const Case& checked : catalogue()) {
        const std::string kind =
            checked.name.substr(0, run_all() ? checked.name.rfind('/') : checked.name.find('/'));
        if (seen.contains(kind) || (!checked.core && !run_all())) continue;
        const TrialOptions small{.max_elements = 5000};
        const long launches = faults().calls_to["clEnqueueNDRangeKernel"];
        if (run_case(checked, default_context(), small).verdict == Outcome::Verdict::skipped)
            continue;
        if (faults().calls_to["clEnqueueNDRangeKernel"] == launches) continue;
        seen.insert(kind);
        check_case_under_faults(checked, default_context(), small);
    }
    CHECK(seen.size() >= 4);
}

TEST_CASE("a failed call on an out-of-order queue gives no event, and leaves the scratch usable") {
    const Device& device = default_context().device();
    const long references = faults().references;
    {
        const auto queue = open_queue(device, device_info<cl_command_queue_properties>(
                                                  device.handle, CL_DEVICE_QUEUE_PROPERTIES));
        const Context context(queue.get(), {.profile = "cayman"});
        const DeviceScan work(context, several_tiles);
        const auto attempt = [&] {
            cl_event done = nullptr;
            std::vector<cl_event> launches;
            try {
                work.run({.event = &done, .launch_events = &launches});
                clReleaseEvent(done);
                for (cl_event launch : launches) clReleaseEvent(launch);
            } catch (const Error&) {
                CHECK((done == nullptr && launches.empty()));
            }
        };
        attempt();
        fail_each_call(attempt, [&] {
            context.finish();
            attempt();
            context.finish();
            CHECK(work.is_right());
        });
        context.finish();
    }
    CHECK(faults().references == references);
}

TEST_CASE("running out of device memory names the size") {
    const Context context(default_context().queue(), {.profile = "cayman"});
    std::vector<std::uint32_t> ones(100000, 1);
    faults().buffer_limit = 1000;
    check_refusal(Status::out_of_memory, "400000 bytes", [&] { scan(context, ones, ones); });
    faults().buffer_limit = 0;
    scan(context, ones, ones);
    CHECK(ones.back() == 100000);
}

TEST_CASE("ten thousand calls only set arguments and enqueue") {
    const Context context(default_context().queue());
    const DeviceScan work(context, 100);
    work.run();
    faults().calls_to.clear();
    for (int call = 0; call < 10000; ++call) work.run();
    for (const auto& counted : faults().calls_to) {
        const std::string& name = counted.first;
        CHECK_MESSAGE((name == "clSetKernelArg" || name == "clEnqueueNDRangeKernel" ||
                       name == "clGetMemObjectInfo"),
                      name);
    }
    CHECK(faults().calls_to["clEnqueueNDRangeKernel"] >= 10000);
    CHECK(work.is_right());
}

TEST_CASE("a thousand contexts leave nothing behind") {
    const std::string device = default_context().device().name;
    const long references = faults().references;
    for (int round = 0; round < 1000; ++round) {
        const Context context = Context::open({.device = device});
        std::vector<std::uint32_t> ones(100, 1);
        if (round % 100 == 0) scan(context, ones, ones);
    }
    CHECK(faults().references == references);
}

}  // namespace clprim::test
