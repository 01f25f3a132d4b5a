#include "mining/card_miner.hpp"

#include "algorithms/target.hpp"
#include "base/format.hpp"
#include "base/log.hpp"

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

// Bounds what a flood of jobs leaves behind while a worker is silent.
constexpr std::size_t max_sent_searches = 1024;
// A card counts as stalled after this long without a hash. A start, a new job or a build takes less.
constexpr auto longest_start = 30s;
constexpr auto longest_build = 90s;
// A build that reports no progress for so long has probably hung, though it is not yet ended for that.
constexpr auto longest_pause_in_build = 15s;
// A card that is paused for so long gives up its memory and its settings. To resume then costs a build.
constexpr auto long_pause = 5min;

}  // namespace

CardMiner::CardMiner(const RigContext& rig, std::size_t id, devices::Card card,
                     std::shared_ptr<JobSource> source, CardTotals& totals)
    : rig_(rig),
      clock_(rig.machine.clock()),
      id_(id),
      source_(std::move(source)),
      totals_(totals),
      last_hash_(clock_.now()),
      verifier_(rig.machine, rig.audit_pace, *this),
      worker_(rig.machine.host(), rig.settings.healing, std::move(card), *this),
      control_(rig.control, worker_.card().label, worker_.card().device.pci, [this] { dispatch(); }) {
    take_settings();
}

CardMiner::~CardMiner() {
    totals_.hashes += meter_.total();
    totals_.wrong_results += verifier_.wrong_results();
    totals_.restarts += worker_.restarts();
}

void CardMiner::reconfigure(devices::Card card, std::shared_ptr<JobSource> source) {
    source_ = std::move(source);
    worker_.reconfigure(std::move(card));
    take_settings();
    worker_state_.dataset.retry_now();
    dispatch();
}

void CardMiner::update(devices::Card card, std::shared_ptr<JobSource> source) {
    source_ = std::move(source);
    worker_.update(std::move(card));
    take_settings();
    dispatch();
}

void CardMiner::set_paused(bool paused) {
    if (std::exchange(paused_, paused) != paused) {
        log::info("{} {} on request", card().label, paused ? "pauses" : "resumes");
    }
    if (!paused) {
        worker_.retry_now();
        worker_state_.dataset.retry_now();
    }
    dispatch();
}

void CardMiner::retry() {
    if (is_paused()) {
        throw std::invalid_argument(paused_ ? "the card is paused: resume it"
                                            : "the rig is paused: resume it");
    }
    set_paused(false);
}

void CardMiner::on_started() {
    worker_state_ = {};
    take_settings();
    room_.start_new_worker(card().device);
    shortage_text_.clear();
    verifier_.start_new_worker();
    on_backlog_shrunk();
    dispatch();
}

void CardMiner::take_settings() {
    if (std::exchange(totals_.algorithm, source_->algorithm().name()) != source_->algorithm().name()) {
        totals_.shares.change_algorithm();
    }
    rig_file::Control clocks = card().control;
    control_.configure(clocks);
    clocks.fan.reset();
    const worker::Conditions conditions{card().throttle_percent, describe(clocks)};
    if (std::exchange(worker_state_.conditions, conditions) != conditions) {
        worker_.send(conditions);
    }
}

void CardMiner::update_control() {
    const CardDataset& dataset = worker_state_.dataset;
    control_.follow({.is_open = worker_.has_opened_card(),
                     .needs_build = !worker_.running() || !dataset.data() || worker_state_.awaits_build ||
                                    dataset.is_out_of_memory() ||
                                    (dataset.is_building() && !worker_state_.is_swapping),
                     .is_set_aside = worker_.is_set_aside() && !worker_.has_process(),
                     .wrong_results = verifier_.wrong_results(),
                     .crashes = worker_.restarts()});
}

rig_file::Thermal CardMiner::thermal_limits() const {
    rig_file::Thermal limits = rig_.settings.thermal;
    rig_file::override_limits(limits, card().thermal);
    return limits;
}

void CardMiner::dispatch() {
    worker_state_.awaits_build = false;
    const auto& task = source_->task();
    if (worker_.running() && task && !is_paused() && !thermostat_.too_hot() && prepare(task->data)) {
        search(*task);
    } else if (worker_.running() && std::exchange(worker_state_.searching, false)) {
        worker_.send(worker::Idle{++generation_});
    }
    update_control();
}

bool CardMiner::prepare(const std::shared_ptr<const HostDataset>& data) {
    CardDataset& dataset = worker_state_.dataset;
    const bool is_due = dataset.should_request(data, clock_.now());
    if (refuses(data)) {
        return false;
    }
    const bool enlarges = rig_.benchmark == nullptr && dataset.is_usable(data) && !dataset.is_building() &&
                          !dataset.is_routine(data) && room_.should_enlarge(clock_.now());
    // A block's table neither waits for its turn nor has the memory's overclock taken off, which would cost
    // every card seconds of each block. A fault in it lasts only that block, and the verifier catches it.
    const bool goes_at_once = dataset.has_spare(data) || dataset.is_routine(data);
    if ((is_due || enlarges) && (goes_at_once || rig_.may_build(*this))) {
        worker_state_.awaits_build = !goes_at_once;
        update_control();
        if (worker_state_.awaits_build && !control_.is_settled()) {
            return false;
        }
        worker_state_.is_swapping = goes_at_once;
        if (rig_.benchmark != nullptr && !dataset.data()) {
            rig_.benchmark->before_build(worker_);
        }
        if (enlarges) {
            log::info("{}: memory has come free, so its DAG is built again", card().label);
            room_.note_enlarging(clock_.now());
        }
        worker::Prepare request = data->prepare;
        request.enlarges = enlarges;
        worker_.send(std::move(request));
        dataset.note_request(data, clock_.now());
        worker_state_.searching = false;
    }
    // A CPU can hash during its build, but that slows the build, which a benchmark times and waits for.
    if (rig_.benchmark != nullptr && dataset.is_building()) {
        return false;
    }
    // After a failed allocation the search waits until the dataset fits, so that it wastes no nonces.
    return dataset.is_usable(data) && !dataset.is_out_of_memory();
}

bool CardMiner::refuses(const std::shared_ptr<const HostDataset>& data) {
    const CardDataset& dataset = worker_state_.dataset;
    const bool refuses_now = dataset.has_other_than(data) && !dataset.has_spare(data) &&
                             room_.cannot_fit(data->dataset_bytes(), clock_.now());
    const bool refused = std::exchange(worker_state_.refuses_job, refuses_now);
    if (refuses_now) {
        report_shortage(*data,
                        fmt::format("it takes {} and the card has room for {}",
                                    mib_text(data->dataset_bytes()), mib_text(room_.bytes())),
                        !refused, "The card keeps the DAG that it has");
    } else if (refused) {
        shortage_text_.clear();
    }
    return refuses_now;
}

void CardMiner::report_shortage(const HostDataset& data, const std::string& cause, bool is_news,
                                const char* remedy) {
    shortage_text_ = fmt::format("the DAG for {} does not fit: {}", epoch_text(data.epoch), cause);
    if (is_news && shortage_errors_.allow(clock_.now())) {
        log::error("{} ({}) cannot mine: {}. {}", card().label, card().device.name, shortage_text_, remedy);
    }
}

void CardMiner::ask_for_room() {
    if (worker_.has_opened_card() && !worker_state_.dataset.is_building() &&
        room_.should_ask(clock_.now(), lacks_room())) {
        worker_.send(worker::AskRoom{});
    }
}

void CardMiner::prepare_ahead() {
    const auto next = source_->next_epoch();
    if (next && state() == CardState::mining && !room_.is_partial() &&
        (next->epoch.lasts_one_block || !control_.has_memory_overclock()) &&
        worker_state_.dataset.note_request_ahead(next)) {
        worker_.send(worker::PrepareAhead{next->prepare});
    }
}

bool CardMiner::has_turn_to_build() const {
    return worker_.running() && worker_state_.dataset.is_building() &&
           worker_.silence() < longest_pause_in_build &&
           clock_.now() - worker_state_.dataset.requested_at() < 1min;
}

bool CardMiner::is_available() const {
    const bool works = worker_.has_opened_card() && worker_.silence() < longest_pause_in_build;
    return !is_paused() && !thermostat_.too_hot() && !worker_.stopped() &&
           (works || clock_.now() - last_hash_ < longest_start);
}

void CardMiner::search(const Task& task) {
    auto& searches = worker_state_.searches;
    const algorithms::Work& work = task.job->work;
    if (worker_state_.searching && searches.back().task.job->work == work) {
        if (searches.back().task.job != task.job) {
            searches.back().task = task;
        }
        return;
    }
    if (searches.size() == max_sent_searches) {
        searches.pop_front();
    }
    searches.push_back({++generation_, task});
    worker_state_.searching = true;
    worker_.send(worker::Search{generation_, work.header, algorithms::boundary_of(work.target), work.height,
                                lease(), rig_.audit_pace.hits_per_second, work.long_header});
}

worker::NonceRange CardMiner::lease() {
    const algorithms::Work& work = worker_state_.searches.back().task.job->work;
    // What is left of a lease is lost at a reconnect, and a narrow extranonce leaves none to waste or to
    // hoard.
    const std::uint64_t space = work.extranonce.last_nonce() - work.extranonce.first_nonce();
    const std::uint64_t wanted = worker_state_.lease_size ? std::min(*worker_state_.lease_size, space / 64)
                                                          : std::min<std::uint64_t>(1 << 16, space / 1024);
    const Lease lease = rig_.nonces.lease(work.header, work.extranonce, wanted);
    worker_state_.out_of_nonces = lease.count == 0;
    if (worker_state_.out_of_nonces && nonce_warnings_.allow(clock_.now())) {
        log::warning("{}: every nonce that the pool's extranonce allows is taken; waiting for a new job",
                     card().label);
    }
    return {lease.first, lease.count};
}

void CardMiner::pass_time(std::chrono::milliseconds elapsed) {
    const bool can_search = worker_state_.searching && !worker_state_.out_of_nonces &&
                            worker_state_.hits_received < worker_state_.hits_allowed;
    worker_.pass_time(elapsed, worker_state_.dataset.is_building() || can_search);
    thermostat_.expire(card().label, thermal_limits(), clock_.now());
    verifier_.pass_time(elapsed);
    time_paused_ = is_paused() ? time_paused_ + elapsed : 0ms;
    worker_.set_aside(time_paused_ >= long_pause);
    last_hash_ = is_paused() ? clock_.now() : last_hash_;
    dispatch();
    prepare_ahead();
    ask_for_room();
}

void CardMiner::on_report(const worker::Report& report) {
    std::visit(
        [this](const auto& message) {
            if constexpr (requires { this->handle(message); }) {
                this->handle(message);
            }
        },
        report);
    if (rig_.benchmark != nullptr) {
        rig_.benchmark->on_report(card(), report, verifier_);
    }
}

void CardMiner::handle(const worker::Opened& opened) {
    room_.note(opened);
    dispatch();
}

void CardMiner::handle(const worker::Progress& progress) {
    if (worker_state_.dataset.note(progress)) {
        worker_.note_progress(false);
        // All hits on earlier datasets have arrived by now. Dropping their searches frees their light caches.
        // A table has none, and its progress may date from before the request, when it was being built ahead.
        auto& searches = worker_state_.searches;
        while (searches.size() > 1 && !searches.front().task.data->epoch.lasts_one_block &&
               searches.front().task.data != worker_state_.dataset.data()) {
            searches.pop_front();
        }
        dispatch();
    }
}

void CardMiner::handle(const worker::Built& built) {
    worker_.note_progress(false);
    // A table is news only the first time, since there is one for every block.
    const bool is_routine =
        worker_state_.has_built_table && worker_state_.dataset.data()->epoch.lasts_one_block;
    const log::Level level = is_routine ? log::Level::debug : log::Level::info;
    if (worker_state_.dataset.is_ahead(built.dataset)) {
        log::write(level, fmt::format("{}: the next epoch's DAG is ready", card().label));
    }
    if (!worker_state_.dataset.note(built, clock_.now())) {
        return;
    }
    const HostDataset& data = *worker_state_.dataset.data();
    worker_state_.has_built_table = data.epoch.lasts_one_block;
    if (built.seconds > 0) {
        log::write(level, fmt::format("{}: DAG for {} built in {:.2f} s and checked", card().label,
                                      epoch_text(data.epoch), built.seconds));
    } else if (swap_notices_.allow(clock_.now())) {
        log::write(level, fmt::format("{}: DAG for {} was at hand", card().label, epoch_text(data.epoch)));
    }
    shortage_text_.clear();
    room_.note_built(data.dataset_bytes(), built);
    room_notices_.on_built(card(), data, built);
    rig_.on_build_ended();
}

void CardMiner::handle(const worker::Tuning& tuning) {
    worker_.note_progress(false);
    worker_state_.is_timing_variants = tuning.winner.empty();
}

void CardMiner::handle(const worker::Room& room) {
    room_.note(room);
    const auto& task = source_->task();
    if (task && state() == CardState::mining && !room_.is_partial() && rig_.benchmark == nullptr) {
        room_notices_.on_room(card(), task->job->work, room.bytes, clock_.now());
    }
}

void CardMiner::handle(const worker::OutOfMemory& shortage) {
    const bool is_retry = worker_state_.dataset.is_out_of_memory();
    if (!worker_state_.dataset.note(shortage, clock_.now())) {
        return;
    }
    const HostDataset& data = *worker_state_.dataset.data();
    worker_.note_progress(false);
    worker_state_.searching = false;
    worker_state_.searches.clear();
    room_.note_shortage(data.dataset_bytes(), clock_.now());
    report_shortage(data, shortage.text, !is_retry, "Adit tries again every few seconds");
    rig_.on_build_ended();
}

void CardMiner::handle(const worker::NeedNonces& need) {
    worker_state_.lease_size = need.count;
    if (worker_state_.searching && need.generation == generation_) {
        worker_.send(worker::MoreNonces{generation_, lease()});
    }
}

void CardMiner::handle(const worker::Results& results) {
    meter_.record(results.hashes, results.time);
    if (results.hashes > 0) {
        last_hash_ = clock_.now();
        totals_.shares.note_hashing(last_hash_);
        restarts_at_last_hash_ = worker_.restarts();
    }
    // A batch may end with nothing done only if a later job cut it short.
    if (results.hashes > 0 || results.generation < generation_) {
        worker_.note_progress(results.hashes > 0);
    }
    auto& searches = worker_state_.searches;
    while (searches.size() > 1 && searches.front().generation < results.generation) {
        searches.pop_front();
    }
    worker_state_.hits_received += results.hits.size();
    if (!searches.empty() && searches.front().generation == results.generation) {
        verifier_.check(searches.front().task, results);
    }
    on_backlog_shrunk();
}

void CardMiner::handle(const worker::Readings& readings) {
    thermostat_.record(card().label, readings.sensors, thermal_limits(), clock_.now());
    dispatch();
}

void CardMiner::on_backlog_shrunk() {
    const std::uint64_t hit_window = rig_.audit_pace.max_waiting_hits;
    const std::uint64_t done =
        worker_state_.hits_received - std::min(worker_state_.hits_received, verifier_.backlog());
    if (done + hit_window >= worker_state_.hits_allowed + hit_window / 2) {
        worker_state_.hits_allowed = done + hit_window;
        worker_.send(worker::AllowHits{worker_state_.hits_allowed});
    }
}

void CardMiner::on_share(const Task& task, const adit_hit& hit) {
    last_share_ = clock_.now();
    if (const auto source = task.source.lock()) {
        source->submit({task.job, hit.nonce, std::to_array(hit.mix_hash), id_,
                        task.data->final_hash(task.job->work, hit)});
    }
}

void CardMiner::on_wrong_result() {
    using Remedy = WrongResultPolicy::Remedy;
    const Remedy remedy = worker_state_.wrong_results.after_wrong_result(clock_.now());
    if (remedy == Remedy::check_dataset && rig_.benchmark == nullptr) {
        log::warning("{} ({}) gave a wrong result, which was not submitted; checking its DAG", card().label,
                     card().device.name);
        worker_.send(worker::CheckDataset{});
    } else if (remedy == Remedy::rebuild && rig_.benchmark == nullptr) {
        worker_.fail("it keeps giving wrong results: suspect an overclock or a faulty kernel");
    }
}

void CardMiner::on_shortfall(double verified_fraction) {
    if (rig_.benchmark == nullptr) {
        worker_.fail(fmt::format("it finds results for only {:.0f}% of the hashrate that it claims",
                                 100 * verified_fraction));
    }
}

CardState CardMiner::state() const {
    if (worker_.stopped() && !worker_.quarantined()) {
        return CardState::stopping;
    }
    if (worker_.is_missing() || worker_.quarantined()) {
        return worker_.is_missing() ? CardState::missing : CardState::quarantined;
    }
    if (worker_.is_set_aside()) {
        return CardState::paused;
    }
    if (worker_.lacks_memory() || !worker_.running()) {
        return worker_.lacks_memory() ? CardState::out_of_memory : CardState::starting;
    }
    if (is_paused() || thermostat_.too_hot()) {
        return is_paused() ? CardState::paused : CardState::too_hot;
    }
    if (lacks_room() || worker_state_.dataset.is_building()) {
        return lacks_room() ? CardState::out_of_memory : CardState::building;
    }
    return worker_state_.searching && !worker_state_.out_of_nonces ? CardState::mining : CardState::idle;
}

bool CardMiner::is_stalled() const {
    const bool is_getting_on = state() == CardState::building && worker_.silence() < longest_pause_in_build;
    return clock_.now() - last_hash_ > (is_getting_on ? longest_build : longest_start) ||
           worker_.restarts() > restarts_at_last_hash_ + 1 || is_out_of_nonces();
}

}  // namespace adit::mining
