#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "console/text.hpp"
#include "supervisor/mining.hpp"

#include <algorithm>
#include <csignal>

namespace adit::app {
namespace {

void require_work(bool has_pools, bool has_algorithm, const std::string& for_whom) {
    if (!has_pools) {
        throw rig::Error(
            fmt::format("no pool{}: name one with -P, or under \"pools\" in a rig file", for_whom));
    }
    if (!has_algorithm) {
        throw rig::Error(fmt::format(
            "no algorithm{}: name one of {} with --algo, or as \"algorithm\" in a rig file. A pool's jobs do "
            "not reveal it, and a wrong guess would waste every share",
            for_whom, console::joined(algorithm_names())));
    }
}

}  // namespace

int mine(const Flags& flags) {
    // Until mining starts there is nothing to wind down.
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { _exit(exit_success); });
    }
    const rig::Rig rig = load_settings(flags);
    if (std::ranges::all_of(rig.devices, [](const rig::DeviceRule& rule) { return rule.pools.empty(); })) {
        require_work(!rig.pools.empty(), rig.algorithm.has_value(), "");
    }
    const auto cards = choose_cards(find_hardware(rig, flags), SpareCpu::never);
    for (const supervisor::Card& card : cards) {
        require_work(!card.pools.empty(), card.algorithm.has_value(),
                     fmt::format(" for {} ({})", card.label, card.device.name));
    }

    net::EventLoop loop;
    supervisor::Mining mining(loop, cards, rig.status_interval);
    const bool survived = mining.run();
    fmt::print("{}", mining.summary());
    if (!survived) {
        throw std::runtime_error("every device has failed");
    }
    return exit_success;
}

}  // namespace adit::app
