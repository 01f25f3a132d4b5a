#include "app/commands.hpp"
#include "app/demo_pool.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "supervisor/mining.hpp"

#include <algorithm>

namespace adit::app {
namespace {

using namespace std::chrono_literals;
using supervisor::Group;
using supervisor::Miner;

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

    const supervisor::Account& account() const { return group().pools().front().account; }

private:
    const Group& group() const { return mining_.groups().front(); }

    void look() {
        auto progress = static_cast<double>(account().accepted);
        bool any_can_mine = false;
        for (const Group::Member& member : group().members()) {
            const Miner::State state = member.miner->state();
            progress += member.miner->build_fraction();
            any_can_mine =
                any_can_mine || (state != Miner::State::out_of_memory && state != Miner::State::given_up);
        }
        const auto now = worker::Clock::now();
        if (std::exchange(progress_, progress) != progress) {
            progressed_ = now;
        }
        if (account().accepted + account().rejected >= shares_wanted || !any_can_mine ||
            now - progressed_ > patience) {
            mining_.stop();
        } else {
            timer_.start(50ms, [this] { look(); });
        }
    }

    supervisor::Mining& mining_;
    double progress_ = -1;
    worker::Clock::time_point progressed_;
    net::Timer timer_;
};

}  // namespace

int demo(const Flags& flags) {
    const rig::Rig rig = load_offline_settings(flags);
    const pow::Epoch epoch = epoch_of(*rig.algorithm, block_of(flags));
    auto cards = choose_cards(find_hardware(rig, flags), SpareCpu::without_gpus);

    console::info("starting a pool on loopback that pays nobody");
    const DemoPool pool(supervisor::make_epoch_data(*rig.algorithm, epoch), hashes_per_share(cards));
    for (supervisor::Card& card : cards) {
        card.pools = {{.url = pool.url()}};
    }
    net::EventLoop loop;
    supervisor::Mining mining(loop, cards, rig.status_interval);
    const Referee referee(loop, mining);
    mining.run();

    const supervisor::Account& account = referee.account();
    const bool passed = account.accepted >= shares_wanted && account.rejected == 0;
    fmt::print("{}Demo {}: the pool verified and accepted {} shares, and rejected {}.\n", mining.summary(),
               passed ? "passed" : "failed", account.accepted, account.rejected);
    return passed ? exit_success : exit_failure;
}

}  // namespace adit::app
