#include "app/commands.hpp"
#include "app/measure.hpp"
#include "console/text.hpp"
#include "supervisor/benchmark.hpp"

#include <set>

namespace adit::app {
namespace {

using console::Row;
using supervisor::DirectWorker;
using worker::Measurement;

json::object probe_reads(DirectWorker& worker, pow::Algorithm algorithm, std::uint64_t bytes,
                         std::vector<Row>& rows) {
    const supervisor::ReadSpeed speed = measure_reads(worker, algorithm, bytes);
    rows.push_back({"  random reads of " + console::bytes_text(bytes),
                    fmt::format("{}, which allows {}", console::scaled(speed.bytes_per_second, "B/s"),
                                console::hashrate_text(speed.hashrate))});
    return {
        {"span_bytes", bytes}, {"bytes_per_second", speed.bytes_per_second}, {"hashrate", speed.hashrate}};
}

json::object probe_integers(DirectWorker& worker, std::vector<Row>& rows) {
    const auto [one_thread, whole_device] = worker.ask<Measurement>(worker::ProbeIntegers{}).values;
    rows.push_back({"  integer speed of one thread", console::scaled(one_thread, "steps/s")});
    rows.push_back({"  integer speed of the device", console::scaled(whole_device, "steps/s")});
    return {{"one_thread", one_thread}, {"whole_device", whole_device}};
}

json::array probe_launches(DirectWorker& worker, std::uint32_t units, std::vector<Row>& rows) {
    json::array launches;
    for (const std::uint32_t blocks :
         std::set{1U, (units + 1) / 2, units, units + 1, 2 * units, 2 * units + 1, 3 * units, 4 * units}) {
        const double seconds = worker.ask<Measurement>(worker::ProbeLaunch{blocks}).values[0];
        rows.push_back({fmt::format("  blocks: {} on {} compute units", blocks, units),
                        fmt::format("{:.2f} ms", seconds * 1000)});
        launches.push_back(json::object{{"blocks", blocks}, {"seconds", seconds}});
    }
    return launches;
}

Measured probe_device(DirectWorker& worker, const worker::DeviceInfo& device, const Trial& trial) {
    if (!worker.can_probe()) {
        throw sdk::Error(ADIT_UNSUPPORTED, "the plugin has no probe");
    }
    std::vector<Row> rows;
    json::object fields{{"compute_units", device.compute_units}};
    fields["random_reads"] = probe_reads(worker, *trial.rig.algorithm, pow::dataset_bytes(trial.epoch), rows);
    if (trial.epoch.number > 0) {
        // Pascal and older cards slow down as the dataset outgrows their TLB, which this shows.
        fields["random_reads_at_epoch_0"] =
            probe_reads(worker, *trial.rig.algorithm, pow::dataset_bytes({}), rows);
    }
    fields["integer_steps_per_second"] = probe_integers(worker, rows);
    fields["launches"] = probe_launches(worker, std::max(device.compute_units, 1U), rows);
    return {fields, console::table(rows)};
}

}  // namespace

int probe(const Flags& flags) {
    const Trial trial(flags, SpareCpu::always);
    return trial.run([&](DirectWorker& worker, const supervisor::Route& route) {
        return probe_device(worker, route.device, trial);
    });
}

}  // namespace adit::app
