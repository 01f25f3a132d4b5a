#include "mining/verifier.hpp"

#include "algorithms/target.hpp"

#include <algorithm>

namespace adit::mining {
namespace {

std::optional<algorithms::Reads> hint_for(const adit_hit& hit, const worker::Results& results) {
    const auto found = std::ranges::find(results.hints, hit.nonce, &adit_hint::nonce);
    return found != results.hints.end() ? std::optional(std::to_array(found->reads)) : std::nullopt;
}

}  // namespace

void Verifier::check(const Task& task, const worker::Results& results) {
    const algorithms::Work& work = task.job->work;
    std::vector<Candidate> sound;
    for (const adit_hit& hit : results.hits) {
        const Hash256 final_hash = task.data->final_hash(work, hit);
        if (algorithms::boundary_of(final_hash) <= results.boundary) {
            sound.push_back({task, hit, hint_for(hit, results),
                             task.data->hash_function.meets(final_hash, work.target), worker_number_});
        }
    }
    // The sample is the hit that costs least to recompute, and a share costs nothing more.
    const auto sample =
        !sound.empty() && is_sample_due(task, results.time)
            ? std::ranges::max_element(
                  sound, {},
                  [](const Candidate& hit) { return std::pair(hit.is_share, hit.hint.has_value()); })
            : sound.end();
    for (auto candidate = sound.begin(); candidate != sound.end(); ++candidate) {
        if (candidate->is_share || candidate == sample) {
            waiting_.push_back(std::move(*candidate));
        }
    }
    recompute_waiting();
    const HitCount count{results.hashes, results.expected_hits, sound.size()};
    audit_.add(count);
    totals_.count += count;
    count_wrong(results.faulty_hits + results.hits.size() - sound.size(), worker_number_);
}

// A new dataset or program always gets a sample at once, so a fault in it shows early.
bool Verifier::is_sample_due(const Task& task, Time now) {
    const std::pair program(task.data->epoch, task.data->hash_function.program_of(task.job->work.height));
    if (std::exchange(sampled_program_, program) == program && now < next_sample_) {
        return false;
    }
    next_sample_ = now + pace_.sample_interval;
    return true;
}

// A lone hit goes at once. Those that come meanwhile go together next, which costs far less for each.
void Verifier::recompute_waiting() {
    if (waiting_.empty() || !being_recomputed_.empty()) {
        return;
    }
    const auto data = waiting_.front().task.data;
    while (!waiting_.empty() && waiting_.front().task.data == data &&
           being_recomputed_.size() < algorithms::attempts_at_once) {
        being_recomputed_.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
    }
    machine_.verify([this, data, candidates = being_recomputed_] {
        std::vector<Hit> hits;
        hits.reserve(candidates.size());
        for (const Candidate& candidate : candidates) {
            hits.push_back(
                {&candidate.task.job->work, candidate.hit, candidate.hint ? &*candidate.hint : nullptr});
        }
        return [this, verdicts = data->are_right(hits)] { take_verdicts(verdicts); };
    });
}

void Verifier::take_verdicts(const std::vector<bool>& verdicts) {
    totals_.recomputed += verdicts.size();
    totals_.recomputed_right += static_cast<std::uint64_t>(std::ranges::count(verdicts, true));
    auto is_right = verdicts.begin();
    for (const Candidate& candidate : std::exchange(being_recomputed_, {})) {
        if (!*is_right++) {
            count_wrong(1, candidate.worker_number);
        } else if (candidate.is_share) {
            observer_.on_share(candidate.task, candidate.hit);
        }
    }
    recompute_waiting();
    observer_.on_backlog_shrunk();
}

void Verifier::count_wrong(std::uint64_t count, std::uint64_t worker_number) {
    wrong_results_ += count;
    if (count > 0 && worker_number == worker_number_) {
        next_sample_ = {};
        observer_.on_wrong_result();
    }
}

void Verifier::pass_time(std::chrono::milliseconds elapsed) {
    if (audit_.pass_time(elapsed)) {
        observer_.on_shortfall(audit_.total().verified_fraction());
    }
}

void Verifier::start_new_worker() {
    ++worker_number_;
    audit_ = {};
    next_sample_ = {};
}

std::optional<double> Verifier::verified_fraction() const {
    const HitCount count = audit_.total();
    return count.expected >= 100 ? std::optional(count.verified_fraction()) : std::nullopt;
}

}  // namespace adit::mining
