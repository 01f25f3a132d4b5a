#include "app/commands.hpp"
#include "app/demo_pool.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "console/log.hpp"
#include "mining/real_machine.hpp"
#include "mining/rig.hpp"
#include "monitor/display.hpp"
#include "monitor/figures.hpp"
#include "monitor/status_text.hpp"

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

/// Ends the demo when it has its shares, or has stopped getting anywhere.
class Referee {
public:
    Referee(net::EventLoop& loop, mining::Rig& mining) : mining_(mining), timer_(loop) { look(); }

private:
    void look() {
        const mining::RigStatus rig = mining_.snapshot();
        const mining::ShareCounts& shares = rig.groups.front().pools.front().shares;
        auto progress = static_cast<double>(shares.accepted);
        for (const mining::CardStatus& device : rig.devices) {
            progress += device.build_fraction;
        }
        const bool any_can_mine = !std::ranges::all_of(rig.devices, monitor::has_failed);
        const auto now = worker::Clock::now();
        if (std::exchange(progress_, progress) != progress) {
            progressed_ = now;
        }
        if (shares.accepted + shares.rejected >= shares_wanted || !any_can_mine ||
            now - progressed_ > patience) {
            mining_.stop();
        } else {
            timer_.start(50ms, [this] { look(); });
        }
    }

    mining::Rig& mining_;
    double progress_ = -1;
    worker::Clock::time_point progressed_;
    Timer timer_;
};

}  // namespace

int demo(const Flags& flags) {
    console::stop_waiting_for_output();
    const rig_file::Settings rig = load_offline_settings(flags);
    const std::uint64_t block = block_of(flags);
    auto cards = choose_cards(find_hardware(rig, flags), SpareCpu::without_gpus);

    log::info("starting a pool on loopback that pays nobody");
    DemoPool pool(epoch_data_for(rig, block), block, hashes_per_share(cards));
    for (devices::Card& card : cards) {
        card.pools = {{.url = pool.url()}};
    }
    net::EventLoop loop;
    mining::RealMachine machine(loop);
    mining::Rig mining(machine);
    mining.configure(rig, cards);
    {
        monitor::Display display(loop, mining, rig.status_interval);
        Referee referee(loop, mining);
        mining.run(loop);
    }

    const mining::RigStatus totals = mining.snapshot();
    const mining::ShareCounts& account = totals.groups.front().pools.front().shares;
    const bool passed = account.accepted >= shares_wanted && account.rejected == 0;
    console::print_totals(fmt::format(
        "{}Demo {}: the pool verified and accepted {} shares, and rejected {}.\n", monitor::summary(totals),
        passed ? "passed" : "failed", account.accepted, account.rejected));
    return passed ? exit_success : exit_failure;
}

}  // namespace adit::app
