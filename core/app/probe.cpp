#include "app/benchmark.hpp"
#include "app/commands.hpp"
#include "app/measure.hpp"
#include "base/format.hpp"

#include <set>

namespace adit::app {
namespace {

using devices::DirectWorker;
using worker::Measurement;

json::object probe_reads(DirectWorker& worker, algorithms::Algorithm algorithm, std::uint64_t bytes,
                         std::vector<TableRow>& rows) {
    const mining::ReadSpeed speed = mining::measure_reads(worker, algorithm.hash_function(), bytes);
    rows.push_back({"  random reads of " + bytes_text(bytes),
                    fmt::format("{}, which allows {}", scaled(speed.bytes_per_second, "B/s"),
                                hashrate_text(speed.hashrate))});
    return {
        {"span_bytes", bytes}, {"bytes_per_second", speed.bytes_per_second}, {"hashrate", speed.hashrate}};
}

json::object probe_integers(DirectWorker& worker, std::vector<TableRow>& rows) {
    const auto [one_thread, whole_device] = worker.ask<Measurement>(worker::ProbeIntegers{}).values;
    rows.push_back({"  integer speed of one thread", scaled(one_thread, "steps/s")});
    rows.push_back({"  integer speed of the device", scaled(whole_device, "steps/s")});
    return {{"one_thread", one_thread}, {"whole_device", whole_device}};
}

json::array probe_launches(DirectWorker& worker, std::uint32_t units, std::vector<TableRow>& rows) {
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
    std::vector<TableRow> rows;
    json::object fields{{"compute_units", device.compute_units}};
    fields["random_reads"] =
        probe_reads(worker, *trial.rig.algorithm, algorithms::dataset_bytes(trial.epoch), rows);
    if (trial.epoch.number > 0) {
        // Pascal and older cards slow down as the dataset outgrows their TLB, which this shows.
        fields["random_reads_at_epoch_0"] =
            probe_reads(worker, *trial.rig.algorithm, algorithms::dataset_bytes({}), rows);
    }
    fields["integer_steps_per_second"] = probe_integers(worker, rows);
    fields["launches"] = probe_launches(worker, std::max(device.compute_units, 1U), rows);
    return {fields, table_text(rows)};
}

}  // namespace

int probe(const Flags& flags) {
    const Trial trial(flags, SpareCpu::always);
    return trial.run([&](DirectWorker& worker, const devices::Route& route) {
        return probe_device(worker, route.device, trial);
    });
}

}  // namespace adit::app
