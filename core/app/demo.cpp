#include "app/commands.hpp"
#include "app/demo_pool.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "console/log.hpp"
#include "supervisor/mining.hpp"
#include "supervisor/real_machine.hpp"
#include "watch/display.hpp"
#include "watch/figures.hpp"
#include "watch/status_text.hpp"

#include <algorithm>

namespace adit::app {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t shares_wanted = 10;
constexpr auto patience = 3min;

/// A share takes a modest GPU a fraction of a second, and likewise a CPU that is still filling its dataset.
double hashes_per_share(const std::vector<supervisor::Card>& cards) {
    return std::ranges::all_of(cards, [](const auto& card) { return card.device.is_cpu; }) ? 0x1p7 : 0x1p23;
}

/// Ends the demo when it has its shares, or has stopped getting anywhere.
class Referee {
public:
    Referee(net::EventLoop& loop, supervisor::Mining& mining) : mining_(mining), timer_(loop) { look(); }

private:
    void look() {
        const watch::Snapshot rig = mining_.snapshot();
        const watch::Shares& shares = rig.groups.front().pools.front().shares;
        auto progress = static_cast<double>(shares.accepted);
        for (const watch::Device& device : rig.devices) {
            progress += device.build_fraction;
        }
        const bool any_can_mine = !std::ranges::all_of(rig.devices, watch::has_failed);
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

    supervisor::Mining& mining_;
    double progress_ = -1;
    worker::Clock::time_point progressed_;
    Timer timer_;
};

}  // namespace

int demo(const Flags& flags) {
    console::stop_waiting_for_output();
    const rig::Rig rig = load_offline_settings(flags);
    const std::uint64_t block = block_of(flags);
    auto cards = choose_cards(find_hardware(rig, flags), SpareCpu::without_gpus);

    console::info("starting a pool on loopback that pays nobody");
    DemoPool pool(epoch_data_for(rig, block), block, hashes_per_share(cards));
    for (supervisor::Card& card : cards) {
        card.pools = {{.url = pool.url()}};
    }
    net::EventLoop loop;
    supervisor::RealMachine machine(loop);
    supervisor::Mining mining(machine);
    mining.configure(rig, cards);
    {
        watch::Display display(loop, mining, rig.status_interval);
        Referee referee(loop, mining);
        mining.run(loop);
    }

    const watch::Snapshot totals = mining.snapshot();
    const watch::Shares& account = totals.groups.front().pools.front().shares;
    const bool passed = account.accepted >= shares_wanted && account.rejected == 0;
    console::print_totals(fmt::format(
        "{}Demo {}: the pool verified and accepted {} shares, and rejected {}.\n", watch::summary(totals),
        passed ? "passed" : "failed", account.accepted, account.rejected));
    return passed ? exit_success : exit_failure;
}

}  // namespace adit::app
