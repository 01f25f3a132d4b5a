// Devices, struct sizes, and the extensions that measure.
#include "check/cases.hpp"
#include "check/session.hpp"
#include "os/descriptor.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>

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

/// In a form, # stands for a lower-case hex digit.
template <std::size_t Size>
void expect_text(const char* name, const char (&field)[Size], std::string_view form, bool may_be_empty) {
    expect(strnlen(field, Size) < Size, fmt::format("its {} does not end in a zero byte", name));
    std::string pattern;
    for (const char letter : form) {
        pattern += letter == '#' ? "[0123456789abcdef]" : std::string(1, letter);
    }
    expect(field[0] == 0 ? may_be_empty : fnmatch(pattern.c_str(), field, 0) == 0,
           fmt::format("its {} is \"{}\"", name, field));
}

void expect_described(const adit_device_info& info) {
    expect(info.struct_size >= sizeof info, fmt::format("its struct_size is {}", info.struct_size));
    expect(info.kind == ADIT_DEVICE_GPU || info.kind == ADIT_DEVICE_CPU, "its kind is no ADIT_DEVICE_*");
    expect(info.compute_units > 0, "its compute_units is 0");
    expect(info.memory_bytes > 0, "its memory_bytes is 0");
    expect_text("id", info.id, "*", false);
    expect_text("name", info.name, "*", false);
    expect_text("kernel", info.kernel, "*", info.problem[0] != 0);
    expect_text("vendor", info.vendor, "*", true);
    expect_text("pci", info.pci, "*####:##:##.#", true);
    expect_text("uuid", info.uuid, "########-####-####-####-############", true);
    expect(std::strpbrk(info.vendor, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == nullptr,
           "its vendor is not in lower case");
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
    std::erase_if(devices, [&](const adit_device_info& info) {
        return session.info.id.compare(0, std::string::npos, info.id, strnlen(info.id, sizeof info.id)) != 0;
    });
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

/// A copy of a struct at another size. The memory past it faults, and so does all of it once it is gone.
template <class Struct>
class Fenced {
public:
    Fenced(const Struct& value, std::size_t size)
        : memory_(
              static_cast<char*>(mmap(nullptr, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
        os::checked(mprotect(memory_, room, PROT_READ | PROT_WRITE), "map memory");
        const std::size_t spare = -size % alignof(Struct);
        copy_ = static_cast<Struct*>(
            std::memcpy(memory_ + room - spare - size, &value, std::min(size, sizeof value)));
        copy_->struct_size = static_cast<std::uint32_t>(size);
    }
    Fenced(const Fenced&) = delete;
    ~Fenced() { mprotect(memory_, room, PROT_NONE); }

    Struct* get() const { return copy_; }

private:
    static constexpr std::size_t room = 64 << 10;  // whole pages on every processor

    char* memory_;
    Struct* copy_;
};

template <std::size_t Extra, class Struct>
Fenced<Struct> grown(const Struct& value, std::size_t first_size = sizeof(Struct)) {
    return {value, Extra > 0 ? sizeof value + Extra : first_size};
}

/// Goes through every call with structs that have so many more bytes, all zero. With none, they are those
/// of 1.0.
template <std::size_t Extra>
void works_with_structs_grown_by(Session& session) {
    // The host's services last as long as the process.
    static const auto* const host = new Fenced(grown<Extra>(session.host));
    const auto limits = grown<Extra>(adit_device_limits{}, first_limits_size);
    session.compare_status(ADIT_OK, "open", session.try_open_with(*host->get(), *limits.get()));
    Dataset& dataset = session.plan({});
    session.expect_status(ADIT_OK, "prepare", session.plugin.prepare, session.device,
                          grown<Extra>(dataset.spec()).get(), &dataset.handle);
    session.wait_until_built(dataset);
    const adit_batch batch = batch_of(dataset, 0, ADIT_MAX_HITS + 1);
    session.submit(*grown<Extra>(batch, first_batch_size).get());
    const auto result = grown<Extra>(adit_batch_result{}, first_result_size);
    expect_complete(dataset, batch, session.collect_into(*result.get()));
}

void heeds_a_short_struct(Session& session) {
    const Fenced limits(adit_device_limits{}, offsetof(adit_device_limits, batch_microseconds));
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
    for (const std::uint32_t read_bytes : {128, 256}) {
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
    const auto fenced = grown<0>(adit_sensors{0, NAN, NAN, NAN, NAN, NAN, NAN});
    session.call("read", sensors.read, session.device, fenced.get());
    const adit_sensors& read = *fenced.get();
    for (const float celsius : {read.core_celsius, read.memory_celsius}) {
        expect(std::isnan(celsius) || std::abs(celsius) < 273, fmt::format("it reads {} Celsius", celsius));
    }
    for (const float other :
         {read.fan_percent, read.power_watts, read.core_megahertz, read.memory_megahertz}) {
        expect(std::isnan(other) || (other >= 0 && other < 1e6), fmt::format("a reading is {}", other));
    }
    expect_complete(dataset, batch, session.collect());
}

}  // namespace

std::span<const Case> basic_cases() {
    static constexpr Case cases[] = {
        {"basic.items",
         "prepare() builds the dataset of its spec, progress() rises to done == total, and read_items() "
         "copies the items.",
         builds_items},
        {"basic.hashes", "collect() gives each hit of the submitted batch, with its nonce and its mix hash.",
         hashes}};
    return cases;
}

std::span<const Case> device_cases() {
    static constexpr Case cases[] = {
        {"device.description", "enumerate() fills in adit_device_info, with an id that holds in any process.",
         describes_itself},
        {"device.reopen", "A device that is closed and opened again knows nothing of earlier cancels.",
         reopens},
        {"device.unknown_id", "open() opens the device that its id names, or fails and says why.",
         refuses_unknown_id},
        {"structs.first_size", "A struct is borrowed for its call, and no byte past struct_size is touched.",
         works_with_structs_grown_by<0>},
        {"structs.older", "No byte past struct_size is touched.", heeds_a_short_struct},
        {"structs.newer", "A later minor appends fields, so a larger struct_size is no error.",
         works_with_structs_grown_by<64>},
        {"extension.unknown", "extension() gives null for a name or a revision that the plugin lacks.",
         lacks_unknown_extensions},
        {"extension.probe", "Each probe measures a positive figure or says that it does not fit.", probes},
        {"extension.sensors", "Each sensor reading is left NaN or is in its unit, and changes nothing.",
         reads_sensors}};
    return cases;
}

}  // namespace adit::check
