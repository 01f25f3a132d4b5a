#include "supervisor/group.hpp"

#include "console/text.hpp"
#include "farm/random.hpp"
#include "pow/target.hpp"

#include <algorithm>

namespace adit::supervisor {

using namespace std::chrono_literals;

Group::Group(net::EventLoop& loop, Background& verifier, const std::vector<Card>& cards,
             const std::function<void()>& on_card_given_up)
    : algorithm_(cards.front().algorithm.value()),
      nonces_(farm::random_seed()),
      epochs_(loop, algorithm_, [this] { dispatch(); }),
      client_(loop, algorithm_, cards.front().pools, *this),
      hashrate_timer_(loop) {
    for (const net::PoolSettings& pool : cards.front().pools) {
        pools_.push_back({stratum::display_name(pool.url)});
    }
    for (const Card& card : cards) {
        const auto on_share = [this, member = members_.size()](stratum::Share share) {
            submit(member, std::move(share));
        };
        members_.push_back({std::make_unique<Miner>(Miner::Commons{loop, nonces_, epochs_, verifier}, card,
                                                    on_share, on_card_given_up)});
    }
    update_pool_hashrate();
}

void Group::stop() {
    stopped_ = true;
    for (const Member& member : members_) {
        member.miner->stop();
    }
}

bool Group::finished() const {
    return shares_in_flight_ == 0 &&
           std::ranges::all_of(members_, [](const Member& member) { return member.miner->finished(); });
}

double Group::hashrate() const {
    double sum = 0;
    for (const Member& member : members_) {
        sum += member.miner->meter().rate(worker::Clock::now());
    }
    return sum;
}

void Group::on_job(std::size_t pool, std::shared_ptr<const stratum::Job> job) {
    job_ = std::move(job);
    job_pool_ = pool;
    dispatch();
    if (job_) {
        console::debug("job {}: epoch {}, {} a share", job_->id, job_->work.epoch.number,
                       console::scaled(pow::hashes_per_share(job_->work.target), "H"));
    }
}

void Group::dispatch() {
    if (stopped_) {
        return;
    }
    const bool can_mine = job_ && epochs_.need(job_->work.epoch);
    for (const Member& member : members_) {
        member.miner->assign(can_mine ? job_ : nullptr);
    }
}

void Group::submit(std::size_t member, stratum::Share share) {
    share.device = member;
    ++shares_in_flight_;
    client_.submit(std::move(share));
}

void Group::on_outcome(const net::ShareOutcome& outcome) {
    --shares_in_flight_;
    Member& member = members_.at(outcome.device);
    Pool& pool = pools_.at(outcome.pool);
    member.account.add(outcome);
    pool.account.add(outcome);

    constexpr std::array verdicts{"accepted", "stale", "rejected", "unanswered"};
    std::string line = fmt::format("{}: share {} at {}", member.miner->card().label,
                                   verdicts.at(static_cast<std::size_t>(outcome.verdict)), pool.name);
    if (outcome.latency) {
        line +=
            fmt::format(" in {:.1f} ms", std::chrono::duration<double, std::milli>(*outcome.latency).count());
    }
    if (!outcome.reason.empty()) {
        line += ": " + outcome.reason;
    }
    const bool expected =
        outcome.verdict == stratum::Verdict::accepted || outcome.verdict == stratum::Verdict::stale;
    console::log_text(expected ? console::Level::info : console::Level::warning, line);
}

void Group::on_notice(Level level, const std::string& text) {
    console::log_text(static_cast<console::Level>(level), text);
}

void Group::update_pool_hashrate() {
    client_.set_hashrate(hashrate());
    hashrate_timer_.start(2s, [this] { update_pool_hashrate(); });
}

}  // namespace adit::supervisor
