// The two basic cases, and those for devices, struct sizes, and the extensions that measure.
#include "base/text.hpp"
#include "check/cases.hpp"
#include "check/session.hpp"
#include "os/memory.hpp"
#include "worker/device.hpp"

#include <adit/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace adit::check {
namespace {

void builds_items(Session& session) {
    session.expect_all_items(session.build());
}

void hashes(Session& session) {
    const Dataset& dataset = session.build();
    for (const std::uint32_t count : {10, 140}) {
        session.expect_search(dataset, batch_of(dataset, 1000, count));
    }
}

/// Checks that a text field ends in a zero byte, and that its text is acceptable.
template <std::size_t Size>
void expect_text(const char* name, const char (&field)[Size],
                 const std::function<bool(std::string_view)>& accepts) {
    const std::string text = worker::text_of(field);
    expect(text.size() < Size, fmt::format("its {} does not end in a zero byte", name));
    expect(accepts(text), fmt::format("its {} is \"{}\"", name, text));
}

/// Says whether the text is empty or ends in the form, in which # stands for a lower-case hex digit.
bool is_empty_or_ends_in(std::string_view text, std::string_view form) {
    const auto fits = [](char letter, char wanted) {
        return wanted == '#' ? is_digit(letter) || (letter >= 'a' && letter <= 'f') : letter == wanted;
    };
    return text.empty() ||
           std::ranges::equal(text.substr(text.size() - std::min(text.size(), form.size())), form, fits);
}

void expect_described(const adit_device_info& info) {
    constexpr std::size_t size_in_abi_1_2 = offsetof(adit_device_info, is_integrated);
    expect(info.struct_size >= size_in_abi_1_2, fmt::format("its struct_size is {}", info.struct_size));
    expect(info.kind == ADIT_DEVICE_GPU || info.kind == ADIT_DEVICE_CPU, "its kind is no ADIT_DEVICE_*");
    expect(info.compute_units > 0, "its compute_units is 0");
    expect(info.memory_bytes > 0, "its memory_bytes is 0");
    const auto is_filled = [](std::string_view text) { return !text.empty(); };
    expect_text("id", info.id, is_filled);
    expect_text("name", info.name, is_filled);
    expect_text("kernel", info.kernel,
                [&](std::string_view text) { return !text.empty() || info.problem[0] != 0; });
    expect_text("vendor", info.vendor, [](std::string_view) { return true; });
    expect_text("pci", info.pci,
                [](std::string_view text) { return is_empty_or_ends_in(text, "####:##:##.#"); });
    expect_text("uuid", info.uuid, [](std::string_view text) {
        constexpr std::string_view form = "########-####-####-####-############";
        return text.size() <= form.size() && is_empty_or_ends_in(text, form);
    });
    expect(std::ranges::none_of(worker::text_of(info.vendor), is_upper), "its vendor is not in lower case");
}

void describes_itself(Session& session) {
    session.close();
    using Devices = std::vector<adit_device_info>;
    const auto keep = [](void* list, const adit_device_info* found) {
        std::memcpy(&static_cast<Devices*>(list)->emplace_back(), found,
                    std::min<std::size_t>(found->struct_size, sizeof *found));
    };
    Devices devices;
    session.expect_status(ADIT_OK, "enumerate", session.plugin.enumerate, &session.host, +keep, &devices);
    std::erase_if(devices,
                  [&](const adit_device_info& info) { return worker::text_of(info.id) != session.info.id; });
    expect(devices.size() == 1, fmt::format("in another process, {} devices have its id", devices.size()));
    expect_described(devices.front());
}

void reopens(Session& session) {
    for (int time = 0; time < 2; ++time) {
        session.cancel(9);
        session.open();
        session.expect_device_works();
    }
}

void refuses_unknown_id(Session& session) {
    session.info.id = "no-such-device";
    expect(session.try_open() != ADIT_OK, "open() took the id \"no-such-device\"");
    expect(!session.message_text().empty(), "open() failed and left its message empty");
}

/// A copy of a struct at another size. Touching a byte past it crashes, and so does touching it once it is
/// gone.
template <class Struct>
class Fenced {
public:
    Fenced(const Struct& value, std::size_t size) {
        const std::size_t padding = -size % alignof(Struct);
        copy_ = static_cast<Struct*>(
            std::memcpy(memory_.end() - padding - size, &value, std::min(size, sizeof value)));
        copy_->struct_size = static_cast<std::uint32_t>(size);
    }

    Struct* get() const { return copy_; }

private:
    os::FencedMemory memory_;
    Struct* copy_;
};

// The sizes of the structs in ABI 1.2, the first that was released. These stay as they are when a struct
// grows.
constexpr std::size_t first_host_size = 32;
constexpr std::size_t first_limits_size = 20;
constexpr std::size_t first_spec_size = 48;
constexpr std::size_t first_batch_size = 88;
constexpr std::size_t first_result_size = 11'320;

/// Goes through every call with structs of their first sizes, or with those that a later minor might have.
template <bool Later>
void works_with_other_sizes(Session& session) {
    const auto fenced = [](const auto& value, std::size_t first_size) {
        return Fenced(value, Later ? sizeof value + 64 : first_size);
    };
    // The host's services last as long as the process.
    static const auto* const host = new Fenced(fenced(session.host, first_host_size));
    const auto limits = fenced(adit_device_limits{}, first_limits_size);
    session.compare_status(ADIT_OK, "open", session.try_open_with(*host->get(), *limits.get()));
    Dataset& dataset = session.plan({});
    session.expect_status(ADIT_OK, "prepare", session.plugin.prepare, session.device,
                          fenced(dataset.spec(), first_spec_size).get(), &dataset.handle);
    session.wait_until_built(dataset);
    const adit_batch batch = batch_of(dataset, 0, ADIT_MAX_HITS + 1);
    session.submit(*fenced(batch, first_batch_size).get());
    const auto result = fenced(adit_batch_result{}, first_result_size);
    expect_complete(dataset, batch, session.collect_into(*result.get()));
}

void fills_the_oldest_limits(Session& session) {
    const Fenced limits(adit_device_limits{}, first_limits_size);
    session.compare_status(ADIT_OK, "open", session.try_open_with(session.host, *limits.get()));
    expect(limits.get()->queue_depth == session.limits.queue_depth, "open() left out a field that fits");
}

void lacks_unknown_extensions(Session& session) {
    for (const char* name : {"adit.no-such-extension/1", "adit.probe/999", "adit.probe", ""}) {
        expect(session.call("extension", session.plugin.extension, name) == nullptr,
               fmt::format("it has a table for \"{}\"", name));
    }
}

void probes(Session& session) {
    const auto& probe = session.extension<adit_probe_extension>(ADIT_EXTENSION_PROBE);
    constexpr std::uint64_t span = (16 << 20) + 384;
    double figure = 0;
    session.expect_status(ADIT_OUT_OF_MEMORY, "random_reads", probe.random_reads, session.device,
                          std::uint64_t{1} << 46, 128U, &figure);
    const auto expect_measured = [](const char* name, double& value) {
        expect(std::isfinite(value) && value > 0, fmt::format("{}() measured {}", name, value));
        value = 0;
    };
    std::set<std::uint32_t> read_sizes{128, 256};
    for (const algorithms::HashFunction* function : session.claimed_functions()) {
        read_sizes.insert(function->read_bytes());
    }
    for (const std::uint32_t read_bytes : read_sizes) {
        session.expect_status(ADIT_OK, "random_reads", probe.random_reads, session.device, span, read_bytes,
                              &figure);
        expect_measured("random_reads", figure);
    }
    double whole_device = 0;
    session.expect_status(ADIT_OK, "integer_speed", probe.integer_speed, session.device, &figure,
                          &whole_device);
    expect_measured("integer_speed", figure);
    expect_measured("integer_speed", whole_device);
    session.expect_status(ADIT_OK, "launch_time", probe.launch_time, session.device,
                          session.info.compute_units + 1, &figure);
    expect_measured("launch_time", figure);
    session.expect_device_works();
}

void reads_sensors(Session& session) {
    const auto& sensors = session.extension<adit_sensors_extension>(ADIT_EXTENSION_SENSORS);
    const Dataset& dataset = session.build();
    const adit_batch batch = batch_of(dataset, 0, 100);
    session.submit(batch);
    const Fenced fenced(sdk::no_readings(), sizeof(adit_sensors));
    session.call("read", sensors.read, session.device, fenced.get());
    const adit_sensors& read = *fenced.get();
    for (const float celsius : {read.core_celsius, read.memory_celsius, read.junction_celsius}) {
        expect(std::isnan(celsius) || std::abs(celsius) < 273, fmt::format("it reads {} Celsius", celsius));
    }
    for (const float other :
         {read.fan_percent, read.power_watts, read.core_megahertz, read.memory_megahertz}) {
        expect(std::isnan(other) || (other >= 0 && other < 1e6), fmt::format("a reading is {}", other));
    }
    expect_complete(dataset, batch, session.collect());
}

}  // namespace

Cases basic_cases() {
    return {{"basic.items",
             "prepare() builds the dataset of its spec, progress() rises to done == total, and read_items() "
             "copies the items.",
             builds_items},
            {"basic.hashes",
             "collect() gives each hit of the submitted batch, with its nonce and its mix hash.", hashes}};
}

Cases device_cases() {
    return {
        {"device.description", "enumerate() fills in adit_device_info, with an id that holds in any process.",
         describes_itself},
        {"device.reopen", "A device that is closed and opened again knows nothing of earlier cancels.",
         reopens},
        {"device.unknown_id", "open() opens the device that its id names, or fails and says why.",
         refuses_unknown_id},
        {"structs.first_size", "A struct is borrowed for its call, and no byte past struct_size is touched.",
         works_with_other_sizes<false>},
        {"structs.older", "No byte past struct_size is touched.", fills_the_oldest_limits},
        {"structs.newer", "A later minor appends fields, so a larger struct_size is no error.",
         works_with_other_sizes<true>},
        {"extension.unknown", "extension() gives null for a name or a revision that the plugin lacks.",
         lacks_unknown_extensions},
        {"extension.probe", "Each probe measures a positive figure or says that it does not fit.", probes},
        {"extension.sensors", "Each sensor reading is left NaN or is in its unit, and changes nothing.",
         reads_sensors}};
}

}  // namespace adit::check
