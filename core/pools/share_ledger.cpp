#include "pools/share_ledger.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace adit::pools {
namespace {

/// Whether a share is also valid for other work. Pools send one header under several ids, after a reconnect
/// or with another difficulty.
bool also_solves(algorithms::Algorithm algorithm, const Share& share, const algorithms::Work& work) {
    const auto& own = share.job->work;
    const auto& function = algorithm.hash_function();
    return own.header == work.header && own.epoch == work.epoch &&
           function.program_of(own.height) == function.program_of(work.height) &&
           share.nonce >= work.extranonce.first_nonce() && share.nonce <= work.extranonce.last_nonce() &&
           (own.target <= work.target ||
            function.meets(function.final_hash(work.attempt(share.nonce), share.mix_hash), work.target));
}

ShareOutcome outcome_of(const Share& share, Verdict verdict, const std::string& reason) {
    const Job& job = *share.job;
    return {.pool = job.pool,
            .device = share.device,
            .verdict = verdict,
            .reason = reason,
            .job_hashes = algorithms::hashes_per_share(job.work.target),
            .share_hashes = share.final_hash ? algorithms::hashes_per_share(*share.final_hash) : 0,
            .is_block = verdict == Verdict::accepted && share.final_hash && job.network_target &&
                        algorithms::meets(*share.final_hash, *job.network_target)};
}

}  // namespace

void ShareLedger::add_job(std::shared_ptr<const Job> job) {
    std::erase_if(live_jobs_, [&job](const auto& old) { return job->clean || old->id == job->id; });
    live_jobs_.push_front(std::move(job));
    live_jobs_.resize(std::min(live_jobs_.size(), max_live_jobs));
}

void ShareLedger::add_share(Share share, Time now) {
    waiting_.emplace(++last_ticket_, Entry{std::move(share), now});
    drop_excess_waiting();
}

std::optional<ShareLedger::Submission> ShareLedger::take_next() {
    while (!waiting_.empty()) {
        const auto ticket = waiting_.begin()->first;
        auto entry = take_oldest_waiting();
        if (auto job = live_job_for(entry.share)) {
            entry.share.job = std::move(job);
            return Submission{ticket, sent_.emplace(ticket, std::move(entry)).first->second.share};
        }
        give_up(entry, Verdict::stale, "not sent: its job is over");
    }
    return std::nullopt;
}

bool ShareLedger::record_answer(const ShareAnswer& answer) {
    const auto node = sent_.extract(answer.ticket);
    if (!node) {
        return false;
    }
    const auto& entry = node.mapped();
    ShareOutcome outcome = outcome_of(entry.share, answer.verdict, answer.reason);
    outcome.latency = answer.latency;
    outcome.was_sent = true;
    report_(std::move(outcome));
    const bool superseded =
        !live_jobs_.empty() && live_jobs_.front()->work.header != entry.share.job->work.header;
    return !superseded || answer.verdict != Verdict::rejected || answer.cause != RejectCause::invalid;
}

void ShareLedger::lose_connection(const std::vector<std::uint64_t>& unwritten) {
    for (const auto ticket : unwritten) {
        waiting_.insert(sent_.extract(ticket));
    }
    for (const auto& [ticket, entry] : std::exchange(sent_, {})) {
        ShareOutcome outcome =
            outcome_of(entry.share, Verdict::unanswered, "the connection ended before the answer");
        outcome.was_sent = true;
        report_(std::move(outcome));
    }
    drop_excess_waiting();
}

void ShareLedger::expire(Time now) {
    while (next_expiry().value_or(Time::max()) <= now) {
        give_up(take_oldest_waiting(), Verdict::unanswered, "not sent: its pool did not come back in time");
    }
}

std::optional<Time> ShareLedger::next_expiry() const {
    return waiting_.empty() ? std::nullopt : std::optional{waiting_.begin()->second.found + max_wait};
}

std::shared_ptr<const Job> ShareLedger::live_job_for(const Share& share) const {
    auto found = std::ranges::find(live_jobs_, share.job);
    if (found == live_jobs_.end()) {
        found = std::ranges::find_if(
            live_jobs_, [&](const auto& job) { return also_solves(algorithm_, share, job->work); });
    }
    return found == live_jobs_.end() ? nullptr : *found;
}

ShareLedger::Entry ShareLedger::take_oldest_waiting() {
    return std::move(waiting_.extract(waiting_.begin()).mapped());
}

void ShareLedger::give_up(const Entry& entry, Verdict verdict, const std::string& reason) {
    report_(outcome_of(entry.share, verdict, reason));
}

void ShareLedger::drop_excess_waiting() {
    while (waiting_.size() > max_waiting) {
        give_up(take_oldest_waiting(), Verdict::unanswered, "not sent: too many shares are waiting");
    }
}

std::optional<RejectCause> RejectRun::record(const ShareAnswer& answer) {
    if (answer.verdict == Verdict::accepted) {
        *this = {};
        return std::nullopt;
    }
    ++counts_[answer.cause];
    if (answer.cause == RejectCause::other) {
        other_reason_ = answer.reason;
    }
    if (++length_ < length_to_report) {
        return std::nullopt;
    }
    const auto cause = std::ranges::max_element(counts_, {}, &decltype(counts_)::value_type::second)->first;
    counts_.clear();
    length_ = 0;
    return cause;
}

std::string explain_run(RejectCause cause, algorithms::Algorithm algorithm, const std::string& other_reason) {
    const auto run = std::to_string(RejectRun::length_to_report) + " shares in a row were rejected";
    switch (cause) {
        case RejectCause::stale:
            return run + " as stale: the connection is probably slow, so try a nearer pool";
        case RejectCause::duplicate:
            return run + " as duplicates: a proxy or the pool probably gives two miners the same nonces";
        case RejectCause::login:
            return run + " for want of a login: check the user, worker and password";
        case RejectCause::other:
            return run + ", and the pool gives this reason: " + other_reason;
        case RejectCause::invalid:
            break;
    }
    return fmt::format(
        "{}, though each is valid for {}: the pool probably mines another algorithm, so check --algo", run,
        algorithm.name());
}

}  // namespace adit::pools
