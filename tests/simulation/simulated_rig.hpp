#pragma once

#include "mining/card_finder.hpp"
#include "simulation/simulated_machine.hpp"

namespace adit::test {

/// Adit's own supervisor on a simulated machine, with default settings, for a chain with a block every 13 s
/// on average. Change the machine and the settings, then call start().
class SimulatedRig {
public:
    SimulatedRig(std::size_t card_count, std::size_t pool_count, std::uint64_t seed = 1);

    /// Makes it mine Ergo, whose blocks the test then gives to the first pool. Call it before start().
    void mine_ergo(std::uint32_t height);
    void start();
    /// As SIGHUP does.
    void reload() { finder_->configure(settings, std::nullopt); }
    void run_for(Duration time) { machine.clock().run_for(time); }
    /// Returns false if the condition does not hold by the limit.
    [[nodiscard]] bool run_until(const std::function<bool()>& condition, Duration limit);
    /// Returns the part of the time in which a card hashed for this pool.
    double run_and_measure(Duration time, std::size_t pool, std::size_t card = 0);

    [[nodiscard]] bool all_cards_mine_for(std::size_t pool, Duration within);
    [[nodiscard]] bool card_mines(std::size_t card, Duration within);

    /// Status and body of /healthz: "200 ok\n".
    std::string health() const;
    mining::CardStatus status_of(std::size_t card) const;
    /// How many of the recent events have this text.
    static std::size_t events_with(std::string_view text);

    SimulatedMachine machine;
    rig_file::Settings settings;
    mining::Rig mining;
    bool chain_is_quiet = false;

private:
    void next_block();

    std::optional<mining::CardFinder> finder_;
    std::uint64_t blocks_ = 0;
};

}  // namespace adit::test
