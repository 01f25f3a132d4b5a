#include "simulation/simulated_rig.hpp"

#include "console/log.hpp"
#include "monitor/api/replies.hpp"

namespace adit::test {

using namespace std::chrono_literals;

SimulatedRig::SimulatedRig(std::size_t card_count, std::size_t pool_count, std::uint64_t seed)
    : machine(card_count, pool_count, seed),
      settings{.algorithm = algorithms::Algorithm("ethash")},
      mining(machine) {
    console::install_log_sink();
    if (std::getenv("ADIT_SIMULATION_LOG") == nullptr) {
        log::set_level(log::Level::off);
    }
    for (std::size_t port = 1; port <= pool_count; ++port) {
        settings.pools.push_back(
            {.url = pools::parse_pool_url(fmt::format("stratum2+tcp://miner.rig@pool.example:{}", port))});
    }
}

void SimulatedRig::mine_ergo(std::uint32_t height) {
    settings.algorithm = algorithms::Algorithm("autolykos2");
    settings.pools = {{.url = pools::parse_pool_url("stratum+tcp://miner.rig@pool.example:1")}};
    chain_is_quiet = true;
    machine.pools.at(0).new_ergo_block(height);
}

void SimulatedRig::start() {
    finder_.emplace(machine, mining, "");
    finder_->configure(settings, machine.plugins());
    next_block();
}

void SimulatedRig::next_block() {
    const std::chrono::duration<double> wait(std::exponential_distribution(1.0 / 13)(machine.random));
    machine.clock().after(std::chrono::duration_cast<Duration>(wait), [this] {
        constexpr std::uint64_t epoch_blocks = 30'000;
        const auto epoch = SimulatedPool::first_epoch + static_cast<std::uint32_t>(++blocks_ / epoch_blocks);
        for (SimulatedPool& pool : machine.pools) {
            if (!chain_is_quiet) {
                pool.new_block(epoch);
            }
        }
        next_block();
    });
}

bool SimulatedRig::run_until(const std::function<bool()>& condition, Duration limit) {
    const Time end = machine.clock().now() + limit;
    while (!condition() && machine.clock().now() < end) {
        run_for(100ms);
    }
    return condition();
}

double SimulatedRig::run_and_measure(Duration time, std::size_t pool, std::size_t card) {
    constexpr auto step = 130ms;
    double hashing = 0;
    for (auto steps = time / step; steps > 0; --steps) {
        run_for(step);
        hashing += machine.cards.at(card).hashing_for() == pool ? 1 : 0;
    }
    const auto steps = time / step;
    return hashing / static_cast<double>(steps);
}

bool SimulatedRig::all_cards_mine_for(std::size_t pool, Duration within) {
    const auto mines = [&](const SimulatedCard& card) { return card.hashing_for() == pool; };
    return run_until([&] { return std::ranges::all_of(machine.cards, mines); }, within);
}

bool SimulatedRig::card_mines(std::size_t card, Duration within) {
    return run_until([&] { return machine.cards.at(card).hashing_for().has_value(); }, within);
}

std::string SimulatedRig::health() const {
    const net::HttpReply reply = monitor::health_reply(mining.snapshot());
    return std::to_string(reply.status) + " " + reply.body;
}

mining::CardStatus SimulatedRig::status_of(std::size_t card) const {
    const mining::RigStatus snapshot = mining.snapshot();
    const auto found =
        std::ranges::find(snapshot.devices, machine.cards.at(card).address, &mining::CardStatus::pci);
    return found != snapshot.devices.end() ? *found : mining::CardStatus{};
}

std::size_t SimulatedRig::events_with(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(
        console::recent_events(),
        [&](const console::Event& event) { return event.text.find(text) != std::string::npos; }));
}

}  // namespace adit::test
