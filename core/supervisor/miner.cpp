#include "supervisor/miner.hpp"

#include "console/log.hpp"
#include "pow/target.hpp"
#include "supervisor/account.hpp"

namespace adit::supervisor {
namespace {

// Hits that may wait for the verifier. Past that the card pauses, so none is dropped however easy the target.
constexpr std::uint64_t hit_window = 128;
// Bounds what a flood of jobs leaves behind while a worker is silent.
constexpr std::size_t max_assignments = 1024;

}  // namespace

Miner::Miner(const Commons& commons, std::size_t id, Card card, std::shared_ptr<Feed> feed)
    : commons_(commons),
      id_(id),
      feed_(std::move(feed)),
      inspector_(commons.verifier, *this),
      worker_(commons.loop, commons.settings.healing, commons.alarm, std::move(card), *this) {}

void Miner::reconfigure(Card card, std::shared_ptr<Feed> feed) {
    feed_ = std::move(feed);
    worker_.reconfigure(std::move(card));
    dispatch();
}

void Miner::set_paused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        console::info("{} {} on request", card().label, paused ? "pauses" : "resumes");
        dispatch();
    }
}

void Miner::on_started() {
    session_ = {};
    inspector_.start_over();
    on_room();
    dispatch();
}

void Miner::dispatch() {
    if (!worker_.running()) {
        return;
    }
    const auto task = paused_ || thermostat_.too_hot() ? std::nullopt : feed_->task();
    if (task && prepare(task->data)) {
        search(*task);
    } else if (std::exchange(session_.searching, false)) {
        worker_.send(worker::Idle{++generation_});
    }
}

/// Returns whether a search can follow.
bool Miner::prepare(const std::shared_ptr<const EpochData>& data) {
    if (session_.data == data) {
        return !session_.out_of_memory;
    }
    if (session_.built_ahead != data->prepare.dataset && !commons_.may_build(*this)) {
        return false;
    }
    worker_.send(data->prepare);
    session_.data = data;
    session_.building = true;
    session_.build_fraction = 0;
    session_.out_of_memory = false;
    session_.asked_ahead.reset();
    session_.built_ahead.reset();
    return true;
}

void Miner::prepare_ahead() {
    const auto& next = feed_->next_epoch();
    if (next && state() == watch::State::mining && session_.asked_ahead != next->prepare.dataset) {
        session_.asked_ahead = next->prepare.dataset;
        worker_.send(worker::PrepareAhead{next->prepare});
    }
}

void Miner::search(const Task& task) {
    auto& assignments = session_.assignments;
    const pow::Work& work = task.job->work;
    if (session_.searching && assignments.back().task.job->work == work) {
        assignments.back().task = task;
        return;
    }
    if (assignments.size() == max_assignments) {
        assignments.pop_front();
    }
    assignments.push_back({++generation_, task});
    session_.searching = true;
    worker_.send(worker::Search{generation_, work.header, pow::boundary_of(work.target), work.height, lease(),
                                farm::AuditWindow::hits_per_second});
}

worker::NonceRange Miner::lease() {
    const pow::Work& work = session_.assignments.back().task.job->work;
    const farm::Lease lease = commons_.nonces.lease(work.header, work.extranonce, session_.lease_size);
    session_.out_of_nonces = lease.count == 0;
    if (session_.out_of_nonces) {
        console::warning("{}: every nonce that the pool's extranonce allows is taken; waiting for a new job",
                         card().label);
    }
    return {lease.first, lease.count};
}

void Miner::pass_time(std::chrono::milliseconds elapsed) {
    const bool can_search =
        session_.searching && !session_.out_of_nonces && session_.hits_received < session_.hits_allowed;
    worker_.pass_time(elapsed, session_.building || can_search);
    inspector_.pass_time(elapsed);
    dispatch();
    prepare_ahead();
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

bool Miner::is_current(std::uint64_t dataset) const {
    return session_.data && session_.data->prepare.dataset == dataset;
}

void Miner::hear(const worker::Progress& progress) {
    if (is_current(progress.dataset) &&
        std::exchange(session_.build_fraction, progress.fraction) != progress.fraction) {
        worker_.note_progress(false);
        // Their hits came before this, and their light caches should not outlast a pool that keeps changing
        // epoch.
        while (session_.assignments.size() > 1 && session_.assignments.front().task.data != session_.data) {
            session_.assignments.pop_front();
        }
    }
}

void Miner::hear(const worker::Built& built) {
    worker_.note_progress(false);
    if (built.dataset == session_.asked_ahead) {
        session_.built_ahead = built.dataset;
        console::info("{}: the next epoch's dataset is ready", card().label);
    } else if (is_current(built.dataset) && std::exchange(session_.building, false)) {
        console::info(
            "{}: dataset for epoch {} {}", card().label, session_.data->epoch.number,
            built.seconds > 0 ? fmt::format("built in {:.2f} s and checked", built.seconds) : "was at hand");
    }
}

void Miner::hear(const worker::OutOfMemory& shortage) {
    if (is_current(shortage.dataset)) {
        session_.building = false;
        session_.out_of_memory = true;
        session_.searching = false;
        session_.assignments.clear();
        console::error("{} ({}) rests for epoch {}, which does not fit: {}", card().label, card().device.name,
                       session_.data->epoch.number, shortage.text);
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
    // A batch may end with nothing done only if a later job cut it short.
    if (results.hashes > 0 || results.generation < generation_) {
        worker_.note_progress(results.hashes > 0);
    }
    auto& assignments = session_.assignments;
    while (assignments.size() > 1 && assignments.front().generation < results.generation) {
        assignments.pop_front();
    }
    session_.hits_received += results.hits.size();
    if (!assignments.empty() && assignments.front().generation == results.generation) {
        inspector_.inspect(assignments.front().task, results);
    }
    on_room();
}

void Miner::hear(const worker::Readings& readings) {
    thermostat_.record(card().label, readings.sensors, commons_.settings.thermal);
    dispatch();
}

void Miner::on_room() {
    const std::uint64_t done =
        session_.hits_received - std::min(session_.hits_received, inspector_.backlog());
    if (done + hit_window >= session_.hits_allowed + hit_window / 2) {
        session_.hits_allowed = done + hit_window;
        worker_.send(worker::AllowHits{session_.hits_allowed});
    }
}

void Miner::on_share(const Task& task, const adit_hit& hit) {
    last_share_ = worker::Clock::now();
    if (const auto feed = task.feed.lock()) {
        feed->submit({task.job, hit.nonce, std::to_array(hit.mix_hash), id_});
    }
}

void Miner::on_wrong_result() {
    using Remedy = farm::WrongResultPolicy::Remedy;
    const Remedy remedy = session_.wrong_results.after_wrong_result(worker::Clock::now());
    if (remedy == Remedy::check_dataset) {
        console::warning("{} ({}) gave a wrong result, which was not submitted; checking its dataset",
                         card().label, card().device.name);
        worker_.send(worker::CheckDataset{});
    } else if (remedy == Remedy::rebuild) {
        worker_.fail("it keeps giving wrong results: suspect an overclock or a faulty kernel");
    }
}

void Miner::on_shortfall(double verified_fraction) {
    worker_.fail(fmt::format("its hits bear out only {:.0f}% of the hashrate that it claims",
                             100 * verified_fraction));
}

void Miner::enter(const net::ShareOutcome& outcome) {
    supervisor::enter(shares_, outcome);
}

watch::State Miner::state() const {
    using watch::State;
    if (!worker_.running()) {
        if (worker_.quarantined()) {
            return State::quarantined;
        }
        return worker_.stopped() ? State::stopping : State::starting;
    }
    if (paused_ || thermostat_.too_hot()) {
        return paused_ ? State::paused : State::too_hot;
    }
    if (session_.out_of_memory || session_.building) {
        return session_.building ? State::building : State::out_of_memory;
    }
    return session_.searching ? State::mining : State::idle;
}

watch::Device Miner::status() const {
    watch::Device device{.label = card().label,
                         .name = card().device.name,
                         .pci = card().device.pci,
                         .backend = worker_.route().backend,
                         .is_cpu = card().device.is_cpu,
                         .state = state(),
                         .last_fault = worker_.last_fault(),
                         .build_fraction = session_.build_fraction,
                         .hashrate = hashrate(),
                         .hashes = meter_.total(),
                         .shares = shares_,
                         .wrong_results = inspector_.wrong_results(),
                         .restarts = worker_.restarts(),
                         .sensors = worker_.running() ? thermostat_.sensors() : watch::Sensors{}};
    if (const auto fraction = inspector_.verified_fraction()) {
        device.verified_hashrate = device.hashrate * *fraction;
    }
    if (last_share_) {
        device.since_last_share =
            std::chrono::duration_cast<std::chrono::seconds>(worker::Clock::now() - *last_share_);
    }
    return device;
}

}  // namespace adit::supervisor
