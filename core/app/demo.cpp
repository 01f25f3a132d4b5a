#include "app/commands.hpp"
#include "app/demo_pool.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "console/log.hpp"
#include "mining/machine.hpp"
#include "mining/rig.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"
#include "monitor/terminal_view.hpp"

#include <algorithm>

namespace adit::app {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t shares_wanted = 10;
constexpr auto patience = 3min;

/// A share takes a modest GPU a fraction of a second, and likewise a CPU that is still filling its dataset.
double hashes_per_share(const std::vector<devices::Card>& cards) {
    return std::ranges::all_of(cards, [](const auto& card) { return card.device.is_cpu; }) ? 0x1p7 : 0x1p23;
}

/// Some algorithms start at gigabytes, which few devices would hold or build in the time of a demo. Those get
/// a small dataset, unless the user names a block.
algorithms::Row row_for_demo(algorithms::Algorithm algorithm, const Flags& flags) {
    constexpr std::uint64_t too_large = 2ULL << 30;
    algorithms::Row row = algorithm.row();
    if (flags.block.empty() && algorithms::dataset_bytes(epoch_of(algorithm, 0)) >= too_large) {
        log::info(
            "the demo uses a DAG of a few MiB, so its hashrate means nothing; --block gives a real one");
        row.epochs.growth = algorithms::small_growth;
    }
    return row;
}

/// Ends the demo when it has its shares, or has stopped getting anywhere.
class DemoWatcher {
public:
    DemoWatcher(net::EventLoop& loop, mining::Rig& rig) : rig_(rig), timer_(loop) { look(); }

private:
    void look() {
        const mining::RigStatus status = rig_.snapshot();
        const mining::ShareCounts& shares = status.groups.front().pools.front().shares;
        auto progress = static_cast<double>(shares.accepted);
        for (const mining::CardStatus& device : status.devices) {
            progress += device.build_fraction;
        }
        const bool any_can_mine = !std::ranges::all_of(status.devices, monitor::has_failed);
        const auto now = std::chrono::steady_clock::now();
        if (std::exchange(progress_, progress) != progress) {
            progressed_ = now;
        }
        if (shares.accepted + shares.rejected >= shares_wanted || !any_can_mine ||
            now - progressed_ > patience) {
            rig_.stop();
        } else {
            timer_.start(50ms, [this] { look(); });
        }
    }

    mining::Rig& rig_;
    double progress_ = -1;
    Time progressed_;
    Timer timer_;
};

}  // namespace

int demo(const Flags& flags) {
    console::start_background_output();
    rig_file::Settings settings = load_offline_settings(flags);
    const std::uint64_t block = block_of(flags);
    const algorithms::Row row = row_for_demo(*settings.algorithm, flags);
    settings.algorithm = algorithms::Algorithm(row);
    auto cards = choose_cards(find_hardware(settings, flags), SpareCpu::without_gpus);

    log::info("starting a pool on loopback that pays nobody");
    const os::DiskCache disk = mining::light_cache_store(settings.light_cache_limit_bytes);
    const auto dataset =
        mining::make_host_dataset({*settings.algorithm, epoch_of(*settings.algorithm, block), block}, disk);
    dataset->save_light_cache(disk, {});
    DemoPool pool(*settings.algorithm, dataset, block, hashes_per_share(cards));
    for (devices::Card& card : cards) {
        card.algorithm = settings.algorithm;
        card.pools = {{.url = pool.url()}};
    }
    net::EventLoop loop;
    mining::RealMachine machine(loop);
    mining::Rig rig(machine);
    rig.configure(settings, cards);
    {
        monitor::TerminalView display(loop, rig, settings.status_interval);
        DemoWatcher watcher(loop, rig);
        rig.run(loop);
    }

    const mining::RigStatus totals = rig.snapshot();
    const mining::ShareCounts& account = totals.groups.front().pools.front().shares;
    const bool passed = account.accepted >= shares_wanted && account.rejected == 0;
    console::print_totals(fmt::format(
        "{}Demo {}: the pool verified and accepted {} shares, and rejected {}.\n", monitor::summary(totals),
        passed ? "passed" : "failed", account.accepted, account.rejected));
    return passed ? exit_success : exit_failure;
}

}  // namespace adit::app
