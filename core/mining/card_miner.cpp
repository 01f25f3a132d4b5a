#include "mining/card_miner.hpp"

#include "algorithms/target.hpp"
#include "base/log.hpp"
#include "mining/account.hpp"

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

// Hits that may wait for the verifier. Past that the card pauses, so none is dropped however easy the target.
constexpr std::uint64_t hit_window = 128;
// Bounds what a flood of jobs leaves behind while a worker is silent.
constexpr std::size_t max_assignments = 1024;
// So long without a hash is more than a start, a new job or a restart takes, or more than a build does.
constexpr auto longest_start = 30s;
constexpr auto longest_build = 90s;
// A build that reports no progress for so long has probably hung, though it is not yet ended for that.
constexpr auto longest_pause_in_build = 15s;

}  // namespace

CardMiner::CardMiner(const Commons& commons, std::size_t id, devices::Card card,
                     std::shared_ptr<JobSource> feed)
    : commons_(commons),
      clock_(commons.machine.clock()),
      id_(id),
      feed_(std::move(feed)),
      last_hash_(clock_.now()),
      inspector_(commons.machine, *this),
      worker_(commons.machine.host(), commons.settings.healing, std::move(card), *this) {}

void CardMiner::reconfigure(devices::Card card, std::shared_ptr<JobSource> feed) {
    feed_ = std::move(feed);
    worker_.reconfigure(std::move(card));
    session_.dataset.retry_now();
    dispatch();
}

void CardMiner::update(devices::Card card, std::shared_ptr<JobSource> feed) {
    feed_ = std::move(feed);
    worker_.update(std::move(card));
    dispatch();
}

void CardMiner::set_paused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        log::info("{} {} on request", card().label, paused ? "pauses" : "resumes");
    }
    if (!paused) {
        worker_.retry_now();
        session_.dataset.retry_now();
    }
    dispatch();
}

void CardMiner::on_started() {
    session_ = {};
    shortage_text_.clear();
    inspector_.start_over();
    on_room();
    dispatch();
}

void CardMiner::dispatch() {
    if (!worker_.running()) {
        return;
    }
    const auto& task = feed_->task();
    if (task && !paused_ && !thermostat_.too_hot() && prepare(task->data)) {
        search(*task);
    } else if (std::exchange(session_.searching, false)) {
        worker_.send(worker::Idle{++generation_});
    }
}

/// Returns whether a search can follow.
bool CardMiner::prepare(const std::shared_ptr<const EpochData>& data) {
    CardDataset& dataset = session_.dataset;
    if (dataset.should_request(data, clock_.now()) &&
        (dataset.has_spare(data) || commons_.may_build(*this))) {
        worker_.send(data->prepare);
        dataset.note_request(data, clock_.now());
        session_.searching = false;
    }
    // A retry gets its search only once it is known to fit, so that failed ones take no nonces.
    return dataset.is_usable(data) && !dataset.is_out_of_memory();
}

void CardMiner::prepare_ahead() {
    const auto next = feed_->next_epoch();
    if (next && state() == CardState::mining && session_.dataset.note_request_ahead(next)) {
        worker_.send(worker::PrepareAhead{next->prepare});
    }
}

bool CardMiner::has_turn_to_build() const {
    return worker_.running() && session_.dataset.is_building() &&
           worker_.silence() < longest_pause_in_build &&
           clock_.now() - session_.dataset.requested_at() < 1min;
}

bool CardMiner::may_fit(std::uint64_t dataset_bytes) const {
    const std::uint64_t memory = card().device.memory_bytes;
    return (memory == 0 || card().device.is_cpu || dataset_bytes < memory) &&
           (!shortage_ || dataset_bytes < shortage_->dataset_bytes || clock_.now() >= shortage_->forget_at);
}

bool CardMiner::is_available() const {
    const bool works = worker_.has_opened_card() && worker_.silence() < longest_pause_in_build;
    return !paused_ && !thermostat_.too_hot() && !worker_.stopped() &&
           (works || clock_.now() - last_hash_ < longest_start);
}

void CardMiner::search(const Task& task) {
    auto& assignments = session_.assignments;
    const algorithms::Work& work = task.job->work;
    if (session_.searching && assignments.back().task.job->work == work) {
        if (assignments.back().task.job != task.job) {
            assignments.back().task = task;
        }
        return;
    }
    if (assignments.size() == max_assignments) {
        assignments.pop_front();
    }
    assignments.push_back({++generation_, task});
    session_.searching = true;
    worker_.send(worker::Search{generation_, work.header, algorithms::boundary_of(work.target), work.height,
                                lease(), AuditWindow::hits_per_second});
}

worker::NonceRange CardMiner::lease() {
    const algorithms::Work& work = session_.assignments.back().task.job->work;
    // What is left of a lease is lost at a reconnect, and a narrow extranonce leaves none to waste or to
    // hoard.
    const std::uint64_t space = work.extranonce.last_nonce() - work.extranonce.first_nonce();
    const std::uint64_t wanted = session_.lease_size ? std::min(*session_.lease_size, space / 64)
                                                     : std::min<std::uint64_t>(1 << 16, space / 1024);
    const Lease lease = commons_.nonces.lease(work.header, work.extranonce, wanted);
    session_.out_of_nonces = lease.count == 0;
    if (session_.out_of_nonces && nonce_warnings_.allow(clock_.now())) {
        log::warning("{}: every nonce that the pool's extranonce allows is taken; waiting for a new job",
                     card().label);
    }
    return {lease.first, lease.count};
}

void CardMiner::pass_time(std::chrono::milliseconds elapsed) {
    const bool can_search =
        session_.searching && !session_.out_of_nonces && session_.hits_received < session_.hits_allowed;
    worker_.pass_time(elapsed, session_.dataset.is_building() || can_search);
    thermostat_.expire(card().label, commons_.settings.thermal, clock_.now());
    inspector_.pass_time(elapsed);
    dispatch();
    prepare_ahead();
}

void CardMiner::on_report(const worker::Report& report) {
    std::visit(
        [this](const auto& said) {
            if constexpr (requires { this->hear(said); }) {
                this->hear(said);
            }
        },
        report);
}

void CardMiner::hear(const worker::Progress& progress) {
    if (session_.dataset.note(progress)) {
        worker_.note_progress(false);
        // Their hits came before this, and their light caches should not outlast a pool that keeps changing
        // epoch.
        auto& assignments = session_.assignments;
        while (assignments.size() > 1 && assignments.front().task.data != session_.dataset.data()) {
            assignments.pop_front();
        }
        dispatch();
    }
}

void CardMiner::hear(const worker::Built& built) {
    worker_.note_progress(false);
    if (session_.dataset.is_ahead(built.dataset)) {
        log::info("{}: the next epoch's dataset is ready", card().label);
    }
    if (!session_.dataset.note(built, clock_.now())) {
        return;
    }
    const EpochData& data = *session_.dataset.data();
    if (built.seconds > 0) {
        log::info("{}: dataset for epoch {} built in {:.2f} s and checked", card().label, data.epoch.number,
                  built.seconds);
    } else if (swap_notices_.allow(clock_.now())) {
        log::info("{}: dataset for epoch {} was at hand", card().label, data.epoch.number);
    }
    shortage_text_.clear();
    if (shortage_ && data.dataset_bytes() >= shortage_->dataset_bytes) {
        shortage_.reset();
    }
    commons_.on_build_ended();
}

void CardMiner::hear(const worker::OutOfMemory& shortage) {
    const bool is_retry = session_.dataset.is_out_of_memory();
    if (!session_.dataset.note(shortage, clock_.now())) {
        return;
    }
    const EpochData& data = *session_.dataset.data();
    worker_.note_progress(false);
    session_.searching = false;
    session_.assignments.clear();
    // A pool with such a dataset is tried again only after this, since a failed try costs the one in use.
    shortage_ = {data.dataset_bytes(), clock_.now() + 1h};
    shortage_text_ = fmt::format("the DAG for epoch {} does not fit: {}", data.epoch.number, shortage.text);
    if (!is_retry && shortage_errors_.allow(clock_.now())) {
        log::error("{} ({}) cannot mine: {}. Adit tries again every few seconds", card().label,
                   card().device.name, shortage_text_);
    }
    commons_.on_build_ended();
}

void CardMiner::hear(const worker::NeedNonces& need) {
    session_.lease_size = need.count;
    if (session_.searching && need.generation == generation_) {
        worker_.send(worker::MoreNonces{generation_, lease()});
    }
}

void CardMiner::hear(const worker::Results& results) {
    meter_.record(results.hashes, results.time);
    if (results.hashes > 0) {
        last_hash_ = clock_.now();
        restarts_at_last_hash_ = worker_.restarts();
    }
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

void CardMiner::hear(const worker::Readings& readings) {
    thermostat_.record(card().label, readings.sensors, commons_.settings.thermal, clock_.now());
    dispatch();
}

void CardMiner::on_room() {
    const std::uint64_t done =
        session_.hits_received - std::min(session_.hits_received, inspector_.backlog());
    if (done + hit_window >= session_.hits_allowed + hit_window / 2) {
        session_.hits_allowed = done + hit_window;
        worker_.send(worker::AllowHits{session_.hits_allowed});
    }
}

void CardMiner::on_share(const Task& task, const adit_hit& hit) {
    last_share_ = clock_.now();
    if (const auto feed = task.feed.lock()) {
        feed->submit({task.job, hit.nonce, std::to_array(hit.mix_hash), id_});
    }
}

void CardMiner::on_wrong_result() {
    using Remedy = WrongResultPolicy::Remedy;
    const Remedy remedy = session_.wrong_results.after_wrong_result(clock_.now());
    if (remedy == Remedy::check_dataset) {
        log::warning("{} ({}) gave a wrong result, which was not submitted; checking its dataset",
                     card().label, card().device.name);
        worker_.send(worker::CheckDataset{});
    } else if (remedy == Remedy::rebuild) {
        worker_.fail("it keeps giving wrong results: suspect an overclock or a faulty kernel");
    }
}

void CardMiner::on_shortfall(double verified_fraction) {
    worker_.fail(fmt::format("its hits bear out only {:.0f}% of the hashrate that it claims",
                             100 * verified_fraction));
}

void CardMiner::enter(const pools::ShareOutcome& outcome) {
    mining::enter(shares_, outcome);
}

CardState CardMiner::state() const {
    if (worker_.stopped() && !worker_.quarantined()) {
        return CardState::stopping;
    }
    if (worker_.is_missing() || worker_.quarantined()) {
        return worker_.is_missing() ? CardState::missing : CardState::quarantined;
    }
    if (worker_.lacks_memory() || !worker_.running()) {
        return worker_.lacks_memory() ? CardState::out_of_memory : CardState::starting;
    }
    if (paused_ || thermostat_.too_hot()) {
        return paused_ ? CardState::paused : CardState::too_hot;
    }
    if (session_.dataset.is_out_of_memory() || session_.dataset.is_building()) {
        return session_.dataset.is_out_of_memory() ? CardState::out_of_memory : CardState::building;
    }
    return session_.searching && !session_.out_of_nonces ? CardState::mining : CardState::idle;
}

bool CardMiner::is_stalled() const {
    const bool is_getting_on = state() == CardState::building && worker_.silence() < longest_pause_in_build;
    return clock_.now() - last_hash_ > (is_getting_on ? longest_build : longest_start) ||
           worker_.restarts() > restarts_at_last_hash_ + 1 || is_out_of_nonces();
}

CardStatus CardMiner::status() const {
    CardStatus device{.label = card().label,
                      .name = card().device.name,
                      .pci = card().device.pci,
                      .backend = worker_.backend(),
                      .is_cpu = card().device.is_cpu,
                      .state = state(),
                      .last_fault = shortage_text_.empty() ? worker_.last_fault() : shortage_text_,
                      .build_fraction = session_.dataset.build_fraction(),
                      .hashrate = hashrate(),
                      .hashes = meter_.total(),
                      .shares = shares_,
                      .wrong_results = inspector_.wrong_results(),
                      .restarts = worker_.restarts(),
                      .sensors = worker_.running() ? thermostat_.sensors() : Sensors{},
                      .is_stalled = is_stalled()};
    if (const auto fraction = inspector_.verified_fraction()) {
        device.verified_hashrate = device.hashrate * *fraction;
    }
    if (last_share_) {
        device.since_last_share =
            std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - *last_share_);
    }
    return device;
}

}  // namespace adit::mining
