#include "supervisor/miner.hpp"

#include "supervisor/candidate.hpp"

#include <bit>

namespace adit::supervisor {
namespace {

// Hits that may wait for the verifier. Past that the card pauses, so none is dropped however easy the target.
constexpr std::uint64_t hit_window = 64;
// Bounds what a flood of jobs leaves behind while a worker is silent.
constexpr std::size_t max_assignments = 1024;

}  // namespace

Miner::Miner(const Commons& commons, Card card, std::function<void(stratum::Share)> on_share,
             std::function<void()> on_given_up)
    : commons_(commons),
      on_share_(std::move(on_share)),
      on_given_up_(std::move(on_given_up)),
      worker_(commons.loop, std::move(card), *this) {}

Miner::State Miner::state() const {
    if (!worker_.running()) {
        return worker_.given_up() ? State::given_up : State::starting;
    }
    if (session_.out_of_memory) {
        return State::out_of_memory;
    }
    if (build_) {
        return State::building;
    }
    return session_.searching ? State::mining : State::idle;
}

void Miner::assign(std::shared_ptr<const stratum::Job> job) {
    job_ = std::move(job);
    if (worker_.running()) {
        dispatch();
    }
}

void Miner::on_started() {
    allow_hits();
    dispatch();
}

void Miner::on_ended() {
    session_ = {};
    build_.reset();
    if (worker_.given_up()) {
        on_given_up_();
    }
}

void Miner::dispatch() {
    const auto data = job_ ? commons_.epochs.find(job_->work.epoch) : nullptr;
    if (!data) {
        if (std::exchange(session_.searching, false)) {
            worker_.send(worker::Idle{++generation_});
        }
        return;
    }
    const pow::Work& work = job_->work;
    if (session_.epoch != work.epoch) {
        prepare(*data);
    }
    if (session_.out_of_memory) {
        return;
    }
    if (session_.searching && session_.assignments.back().job->work == work) {
        session_.assignments.back().job = job_;
        return;
    }
    if (session_.assignments.size() == max_assignments) {
        session_.assignments.pop_front();
    }
    session_.assignments.push_back({++generation_, job_});
    session_.searching = true;
    worker_.send(
        worker::Search{generation_, work.header, pow::boundary_of(work.target), work.height, lease()});
}

void Miner::prepare(const EpochData& data) {
    worker::Prepare request = data.prepare;
    request.dataset = ++dataset_;
    worker_.send(std::move(request));
    session_.epoch = data.epoch;
    session_.out_of_memory = false;
    build_.emplace(card().label);
}

worker::NonceRange Miner::lease() {
    const pow::Work& work = job_->work;
    const farm::Lease lease = commons_.nonces.lease(work.header, work.extranonce, session_.lease_size);
    if (lease.count == 0) {
        console::warning("{}: every nonce that the pool's extranonce allows is taken; waiting for a new job",
                         card().label);
    }
    return {lease.first, lease.count};
}

void Miner::on_report(const worker::Report& report) {
    std::visit(
        [this](const auto& said) {
            if constexpr (requires { this->hear(said); }) {
                this->hear(said);
            }
        },
        report);
}

void Miner::hear(const worker::Progress& progress) {
    if (progress.dataset == dataset_ && build_) {
        build_->set(progress.fraction);
    }
}

void Miner::hear(const worker::Built& built) {
    if (built.dataset == dataset_) {
        build_.reset();
        console::info("{}: dataset for epoch {} built in {:.2f} s and checked", card().label,
                      session_.epoch->number, built.seconds);
    }
}

void Miner::hear(const worker::OutOfMemory& shortage) {
    if (shortage.dataset == dataset_) {
        build_.reset();
        session_.out_of_memory = true;
        session_.searching = false;
        console::error("{} ({}) rests for epoch {}, which does not fit: {}", card().label, card().device.name,
                       session_.epoch->number, shortage.text);
    }
}

void Miner::hear(const worker::NeedNonces& need) {
    session_.lease_size = need.count;
    if (session_.searching && need.generation == generation_) {
        worker_.send(worker::MoreNonces{generation_, lease()});
    }
}

void Miner::hear(const worker::Results& results) {
    meter_.record(results.hashes, results.time);
    count_wrong(results.faulty_hits);
    auto& assignments = session_.assignments;
    while (assignments.size() > 1 && assignments.front().generation < results.generation) {
        assignments.pop_front();
    }
    session_.hits_received += results.hits.size();
    if (!assignments.empty() && assignments.front().generation == results.generation) {
        for (const adit_hit& hit : results.hits) {
            verify(assignments.front().job, hit);
        }
    }
    allow_hits();
}

void Miner::verify(const std::shared_ptr<const stratum::Job>& job, const adit_hit& hit) {
    auto data = commons_.epochs.find(job->work.epoch);
    if (!data) {
        return;  // the pool has changed epoch twice since
    }
    ++verifying_;
    commons_.verifier.run([this, job, data = std::move(data), candidate = candidate_of(hit)] {
        return [this, job, candidate, finding = farm::verify(data->dataset, job->work, candidate)] {
            --verifying_;
            if (finding == farm::Finding::share) {
                on_share_({job, candidate.nonce, candidate.mix_hash});
            }
            count_wrong(finding == farm::Finding::wrong ? 1 : 0);
            allow_hits();
        };
    });
}

void Miner::allow_hits() {
    const std::uint64_t allowed =
        session_.hits_received - std::min(session_.hits_received, verifying_) + hit_window;
    if (worker_.running() && allowed >= session_.hits_allowed + hit_window / 2) {
        session_.hits_allowed = allowed;
        worker_.send(worker::AllowHits{allowed});
    }
}

void Miner::count_wrong(std::uint64_t count) {
    const std::uint64_t before = std::exchange(wrong_results_, wrong_results_ + count);
    // At each doubling, so that a broken card does not fill the log.
    if (std::bit_width(wrong_results_) > std::bit_width(before)) {
        console::warning(
            "{} ({}) gave a wrong result, which was not submitted ({} so far): suspect an overclock",
            card().label, card().device.name, wrong_results_);
    }
}

}  // namespace adit::supervisor
