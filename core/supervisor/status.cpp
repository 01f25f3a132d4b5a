#include "supervisor/status.hpp"

#include "console/text.hpp"

namespace adit::supervisor {
namespace {

std::string state_text(const Miner& miner) {
    switch (miner.state()) {
        case Miner::State::starting:
            return "starting";
        case Miner::State::idle:
            return "waiting for work";
        case Miner::State::building:
            return fmt::format("building its dataset ({:.0f}%)", miner.build_fraction() * 100);
        case Miner::State::mining:
            return "mining";
        case Miner::State::out_of_memory:
            return "out of memory";
        case Miner::State::given_up:
            break;
    }
    return "failed";
}

std::string shares_text(const Group::Member& member) {
    const std::uint64_t wrong = member.miner->wrong_results();
    return member.account.text() + (wrong > 0 ? fmt::format(", {} wrong and not submitted", wrong) : "");
}

}  // namespace

std::vector<std::string> status_lines(const Group& group) {
    const Group::Pool* pool = group.live_pool();
    std::vector lines{fmt::format("{} {} {}", pow::name_of(group.algorithm()),
                                  console::hashrate_text(group.hashrate()),
                                  pool != nullptr ? "at " + pool->name : "with no pool")};
    if (group.members().size() == 1) {
        const Group::Member& only = group.members().front();
        lines[0] += fmt::format(" | {} {} | {}", only.miner->card().label, state_text(*only.miner),
                                shares_text(only));
        return lines;
    }
    if (pool != nullptr) {
        lines[0] += " | " + pool->account.text();
    }
    for (const Group::Member& member : group.members()) {
        const Miner& miner = *member.miner;
        lines.push_back(fmt::format("  {} {} {} | {}", miner.card().label,
                                    console::hashrate_text(miner.meter().rate(worker::Clock::now())),
                                    state_text(miner), shares_text(member)));
    }
    return lines;
}

std::string summary(const Group& group) {
    std::vector<console::Row> rows;
    for (const Group::Member& member : group.members()) {
        const Miner& miner = *member.miner;
        rows.push_back({miner.card().label, miner.card().device.name,
                        fmt::format("{}, {} hashes", shares_text(member), miner.meter().total())});
    }
    for (const Group::Pool& pool : group.pools()) {
        rows.push_back({std::string(pow::name_of(group.algorithm())), pool.name, pool.account.text()});
    }
    return console::table(rows);
}

}  // namespace adit::supervisor
