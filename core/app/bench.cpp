#include "app/benchmark.hpp"
#include "app/commands.hpp"
#include "app/measure.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"

#include <cmath>

namespace adit::app {
namespace {

using mining::Benchmark;

json::object fields_of(const Benchmark& result) {
    return {{"hashrate", result.hashrate()},
            {"verified_hashrate", result.verified_hashrate()},
            {"verified_margin", result.hashrate() * result.count.margin()},
            {"agrees", result.agrees()},
            {"hits", result.count.hits},
            {"recomputed_hits", result.recomputed_hits},
            {"wrong_hits", result.wrong_hits},
            {"seconds", result.seconds},
            {"dataset_seconds", result.dataset_seconds},
            {"variant", result.variant ? json::value(*result.variant) : nullptr},
            {"watts", result.watts ? json::value(*result.watts) : nullptr},
            {"joules_per_hash", result.watts ? json::value(*result.watts / result.hashrate()) : nullptr},
            {"ceiling_hashrate", result.ceiling ? json::value(*result.ceiling) : nullptr},
            {"ceiling_share", result.ceiling ? json::value(result.hashrate() / *result.ceiling) : nullptr}};
}

std::string text_of(const Benchmark& result) {
    return table_text(
        {{"  hashrate", fmt::format("{} over {:.1f} s", hashrate_text(result.hashrate()), result.seconds)},
         {"  verified",
          fmt::format("{} +/- {} ({} hits, {} recomputed, {} wrong){}",
                      hashrate_text(result.verified_hashrate()),
                      hashrate_text(result.hashrate() * result.count.margin()), result.count.hits,
                      result.recomputed_hits, result.wrong_hits, result.agrees() ? "" : ": DISAGREES")},
         {"  ceiling", result.ceiling
                           ? fmt::format("{}, of which it reaches {:.1f}%", hashrate_text(*result.ceiling),
                                         100 * result.hashrate() / *result.ceiling)
                           : "unknown, since the plugin has no probe"},
         {"  power", result.watts ? fmt::format("{:.0f} W, {:.3f} microjoules a hash", *result.watts,
                                                1e6 * *result.watts / result.hashrate())
                                  : "unknown"},
         {"  variant", result.variant.value_or("the only one")},
         {"  dataset", fmt::format("built in {:.3f} s", result.dataset_seconds)}});
}

}  // namespace

int bench(const Flags& flags) {
    if (!std::isfinite(flags.seconds) || flags.seconds < 0.1 || flags.seconds > 86400) {
        throw rig_file::Error("--seconds takes a number from 0.1 to 86400");
    }
    const Trial trial(flags, SpareCpu::without_gpus);
    log::info("building the datasets for epoch {}, then measuring for {} s", trial.epoch.number,
              flags.seconds);
    const auto data = epoch_data_for(trial.rig, trial.block);
    return trial.run([&](devices::DirectWorker& worker, const devices::Route& route) {
        const Benchmark result =
            run_benchmark(worker, *data, trial.block, std::chrono::duration<double>(flags.seconds));
        if (!result.agrees()) {
            log::error(
                "{}: the counted and the verified rate disagree: it claims {}, and its hits bear out {}",
                route.device.name, hashrate_text(result.hashrate()),
                hashrate_text(result.verified_hashrate()));
        }
        return Measured{fields_of(result), text_of(result), result.agrees()};
    });
}

}  // namespace adit::app
