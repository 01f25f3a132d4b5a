#include "devices/card_worker.hpp"

#include "base/log.hpp"

#include <algorithm>
#include <utility>

namespace adit::devices {
namespace {

using namespace std::chrono_literals;

// Trying to open a card costs nothing, so the waits between tries stay short.
constexpr auto first_reopen_wait = 2s;
constexpr auto longest_reopen_wait = 15s;
constexpr auto first_quarantine = 30s;
// Trying a better plugin costs the card a new dataset, so the waits between tries grow long.
constexpr auto first_plugin_retry_wait = 30s;
constexpr auto longest_plugin_retry_wait = 24h;

double seconds(std::chrono::duration<double> time) {
    return time.count();
}

}  // namespace

CardWorker::CardWorker(Host& host, const rig_file::Healing& healing, Card card, Observer& observer)
    : host_(host),
      healing_(healing),
      card_(std::move(card)),
      observer_(observer),
      start_timer_(host.clock()) {
    start_after({});
}

void CardWorker::reconfigure(Card card) {
    const bool unchanged =
        !stopped_ && std::ranges::equal(card.routes, card_.routes, {}, &Route::open, &Route::open);
    card_ = std::move(card);
    if (unchanged) {
        retry_now();
        return;
    }
    stopped_ = false;
    have_opened_.clear();
    plugin_retries_.clear();
    const Route* best = route_after({});
    if (!running() || best == nullptr || best->open != route_.open) {
        replace_worker();
    }
}

void CardWorker::update(Card card) {
    const bool was_missing = std::exchange(card_, std::move(card)).is_missing();
    if (was_missing && !card_.is_missing()) {
        log::info("{} ({}) is there now", card_.label, card_.device.name);
        retry_now();
    } else if (!was_missing && is_missing()) {
        log::error("{} ({}) is missing: no plugin sees it any more. Adit keeps looking for it", card_.label,
                   card_.device.name);
    }
}

void CardWorker::retry_now() {
    if (!stopped_ && !link_) {
        quarantined_ = false;
        next_start_ = host_.clock().now();
        start_timer_.start({}, [this] { start(); });
    }
}

void CardWorker::stop() {
    stopped_ = true;
    start_timer_.cancel();
    if (link_) {
        current_.ended_on_purpose = true;
        link_->end();
    }
}

void CardWorker::replace_worker() {
    next_backend_.clear();
    policy_ = {};
    if (link_) {
        current_.ended_on_purpose = true;
        link_->end();
    } else {
        retry_now();
    }
}

void CardWorker::set_aside(bool is_aside) {
    if (std::exchange(is_set_aside_, is_aside) == is_aside) {
        return;
    }
    if (is_aside) {
        log::info("{} stays paused, so its memory is freed", card_.label);
        lacks_memory_ = false;
    }
    replace_worker();
}

void CardWorker::send(worker::Command command) {
    if (running()) {
        link_->send(std::move(command));
    }
}

void CardWorker::fail(const std::string& cause, adit_status status) {
    if (running()) {
        end({status, cause});
    }
}

void CardWorker::note_progress(bool is_hashing) {
    current_.silence = {};
    current_.has_hashed = current_.has_hashed || is_hashing;
    only_refused_ = only_refused_ && !is_hashing;
}

// Time is summed from the calls and not read from the clock, so that no worker seems to hang merely because
// the supervisor was suspended.
void CardWorker::pass_time(std::chrono::milliseconds elapsed, bool has_work) {
    if (running()) {
        current_.silence = has_work || !current_.opened ? current_.silence + elapsed : 0ms;
        // Before the first batch, a driver may be compiling kernels.
        const auto limit = current_.has_hashed
                               ? healing_.hang_timeout
                               : std::max<std::chrono::milliseconds>(healing_.hang_timeout, 2min);
        if (current_.silence > limit) {
            fail(fmt::format("it hung: no batch or DAG progress for {} s", seconds(limit)));
        } else if (current_.opened) {
            return_to_better_plugin();
        }
    } else if (link_ && !quarantined_) {
        current_.time_ending += elapsed;
        if (current_.time_ending > healing_.hang_timeout + 1s) {
            quarantined_ = true;
            last_fault_ = "its worker cannot be killed, so the machine may need a reboot";
            log::write(log::Level::error, describe(last_fault_));
            host_.run_healing_command(healing_.command, "unkillable", card_, last_fault_);
        }
    }
}

std::optional<std::chrono::seconds> CardWorker::time_to_next_start() const {
    const auto left = std::chrono::ceil<std::chrono::seconds>(next_start_ - host_.clock().now());
    return !link_ && left > 0s ? std::optional(left) : std::nullopt;
}

bool CardWorker::needs_survey() const {
    return !stopped_ && !is_set_aside_ &&
           (is_missing() || cannot_open_ ||
            (!card_.routes.empty() && card_.routes.front().is_absent &&
             card_.routes.front().backend != route_.backend));
}

void CardWorker::return_to_better_plugin() {
    for (const Route& route : card_.routes) {
        if (route.backend == route_.backend) {
            return;
        }
        const auto retry = plugin_retries_.find(route.backend);
        if (!route.is_absent &&
            (retry == plugin_retries_.end() || host_.clock().now() >= retry->second.due)) {
            log::info("{} leaves {} to try {}, which comes before it", card_.label, route_.backend,
                      route.backend);
            replace_worker();
            next_backend_ = route.backend;
            return;
        }
    }
}

// Only the next survey can find a missing card, and update() then starts its worker.
void CardWorker::start_after(Duration delay) {
    next_start_ = host_.clock().now() + delay;
    start_timer_.start(delay, [this] {
        if (!quarantined_ || !card_.is_missing()) {
            start();
        }
    });
}

void CardWorker::start() {
    if (card_.routes.empty() || is_set_aside_) {
        return;
    }
    const auto named = std::ranges::find(card_.routes, next_backend_, &Route::backend);
    const Route* best = route_after({});
    route_ = named != card_.routes.end() ? *named : best != nullptr ? *best : card_.routes.front();
    next_backend_ = route_.backend;
    log::write(lacks_memory_ ? log::Level::debug : log::Level::info,
               fmt::format("{}: {}, through {}", card_.label, route_.device.name, route_.backend));
    quarantined_ = false;
    current_ = {.began = host_.clock().now()};
    try {
        link_ = host_.start_worker(route_, {[this](const worker::Report& report) { on_report(report); },
                                            [this](const std::string& ending) { on_end(ending); }});
    } catch (const std::system_error& failure) {
        on_end("did not start: " + failure.code().message());
        return;
    }
    observer_.on_started();
}

void CardWorker::end(const worker::Failure& failure) {
    current_.failure = current_.failure.value_or(failure);
    link_->end();
}

void CardWorker::on_report(const worker::Report& report) {
    if (const auto* line = std::get_if<worker::Log>(&report)) {
        log_plugin_line(card_.label, *line);
    } else if (const auto* failure = std::get_if<worker::Failure>(&report)) {
        end(*failure);
    } else {
        if (std::holds_alternative<worker::Opened>(report)) {
            current_.opened = opened_since_quarantine_ = true;
            lacks_memory_ = cannot_open_ = false;
            have_opened_.insert(route_.backend);
            reopen_wait_.reset();
            note_progress(false);
        }
        observer_.on_report(report);
    }
}

void CardWorker::on_end(const std::string& ending) {
    link_.reset();
    quarantined_ = false;
    if (!current_.ended_on_purpose) {
        recover(current_.failure.value_or(worker::Failure{ADIT_DEVICE_LOST, "its worker " + ending}));
    } else if (!stopped_) {
        start_after({});
    }
}

void CardWorker::recover(const worker::Failure& failure) {
    const Time now = host_.clock().now();
    const std::string cause = describe(failure.text);
    last_fault_ = failure.text;
    // Memory that another process holds is no fault of the card or of its plugin.
    const bool lacked_memory =
        std::exchange(lacks_memory_, !current_.opened && failure.status == ADIT_OUT_OF_MEMORY);
    if (lacks_memory_) {
        only_refused_ = false;
        if (!lacked_memory) {
            log::error("{}; trying again until there is room", cause);
        }
        start_after(reopen_wait_.next(first_reopen_wait, longest_reopen_wait));
        return;
    }
    ++failures_;
    cannot_open_ = !current_.opened;
    if (now - current_.began >= RestartPolicy::healthy_uptime) {
        plugin_retries_.erase(route_.backend);
        quarantine_wait_.reset();
    }
    // If a plugin has opened the card before and now cannot, that is taken as a passing fault, not a refusal.
    const bool refused = (failure.status == ADIT_UNSUPPORTED || failure.status == ADIT_INVALID_ARGUMENT) &&
                         (current_.opened || !have_opened_.contains(route_.backend));
    only_refused_ = only_refused_ && refused;
    // An invalid argument is the user's mistake, which falling back to another plugin would hide.
    const Route* next =
        refused && failure.status == ADIT_INVALID_ARGUMENT ? nullptr : route_after(route_.backend);
    const bool has_failed_before = next != nullptr && plugin_retries_.contains(route_.backend);
    if (const auto delay = policy_.after_failure(now - current_.began);
        delay && !refused && !has_failed_before) {
        log::warning("{}; restarting in {} s", cause, delay->count());
        start_after(*delay);
        return;
    }
    policy_ = {};
    if (next == nullptr) {
        quarantine(cause);
        return;
    }
    PluginRetry& retry = plugin_retries_[route_.backend];
    retry.due = now + retry.wait.next(first_plugin_retry_wait, longest_plugin_retry_wait);
    next_backend_ = next->backend;
    log::warning("{}; trying {}", cause, next_backend_);
    start_after({});
}

void CardWorker::quarantine(const std::string& cause) {
    const Duration longest = healing_.quarantine_time;
    const Duration wait =
        std::exchange(opened_since_quarantine_, false)
            ? quarantine_wait_.next(first_quarantine, longest)
            : reopen_wait_.next(first_reopen_wait, std::min<Duration>(2 * longest_reopen_wait, longest));
    // No plugin works, so the fault is the card's, and the next try starts from the best plugin again.
    plugin_retries_.clear();
    next_backend_.clear();
    quarantined_ = true;
    log::error("{}; quarantined for {} s", cause, seconds(wait));
    if (const Time now = host_.clock().now(); now >= next_healing_command_) {
        next_healing_command_ = now + longest;
        host_.run_healing_command(healing_.command, "quarantine", card_, last_fault_);
    }
    start_after(wait);
}

const Route* CardWorker::route_after(const std::string& backend) const {
    const auto& routes = card_.routes;
    const auto named = std::ranges::find(routes, backend, &Route::backend);
    const auto next = std::find_if(named == routes.end() ? routes.begin() : named + 1, routes.end(),
                                   [](const Route& route) { return !route.is_absent; });
    return next == routes.end() ? nullptr : &*next;
}

std::string CardWorker::describe(const std::string& cause) const {
    return fmt::format("{} ({}) through {}: {}", card_.label, card_.device.name, route_.backend, cause);
}

}  // namespace adit::devices
