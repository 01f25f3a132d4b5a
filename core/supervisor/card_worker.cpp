#include "supervisor/card_worker.hpp"

#include "console/log.hpp"

#include <algorithm>

namespace adit::supervisor {
namespace {

using namespace std::chrono_literals;

double seconds(std::chrono::duration<double> time) {
    return time.count();
}

}  // namespace

CardWorker::CardWorker(net::EventLoop& loop, const rig::Healing& healing, AlarmCommand& alarm, Card card,
                       Observer& observer)
    : loop_(loop),
      healing_(healing),
      alarm_(alarm),
      card_(std::move(card)),
      observer_(observer),
      start_timer_(loop) {
    start_after({});
}

void CardWorker::reconfigure(Card card) {
    const bool unchanged =
        !stopped_ && std::ranges::equal(card.routes, card_.routes, {}, &Route::open, &Route::open);
    card_ = std::move(card);
    if (unchanged) {
        return;
    }
    stop();
    stopped_ = false;
    quarantined_ = false;
    route_ = 0;
    policy_ = {};
    if (!link_) {
        start_after({});
    }
}

void CardWorker::stop() {
    stopped_ = true;
    start_timer_.cancel();
    if (link_) {
        life_.replaced = true;
        link_->end();
    }
}

void CardWorker::send(worker::Command command) {
    if (running()) {
        link_->send(std::move(command));
    }
}

void CardWorker::fail(const std::string& cause) {
    if (running()) {
        end({ADIT_DEVICE_LOST, cause});
    }
}

void CardWorker::note_progress(bool is_hashing) {
    life_.silence = {};
    life_.has_hashed = life_.has_hashed || is_hashing;
    only_refused_ = only_refused_ && !is_hashing;
}

// Time is counted in ticks, so that a supervisor that was itself suspended blames no worker.
void CardWorker::pass_time(std::chrono::milliseconds elapsed, bool has_work) {
    if (running()) {
        life_.silence = has_work || !life_.opened ? life_.silence + elapsed : 0ms;
        // Before the first batch, a driver may be compiling kernels.
        const auto limit = life_.has_hashed
                               ? healing_.hang_timeout
                               : std::max<std::chrono::milliseconds>(healing_.hang_timeout, 2min);
        if (life_.silence > limit) {
            fail(fmt::format("it hung: no batch or dataset progress for {} s", seconds(limit)));
        }
    } else if (link_ && !quarantined_) {
        life_.dying += elapsed;
        if (life_.dying > healing_.hang_timeout + 1s) {
            quarantined_ = true;
            last_fault_ = "its worker cannot be killed, so the machine may need a reboot";
            console::log_text(console::Level::error, describe(last_fault_));
            alarm_.run(healing_.command, "unkillable", card_, last_fault_);
        }
    }
}

void CardWorker::start_after(std::chrono::milliseconds delay) {
    start_timer_.start(delay, [this] { start(); });
}

void CardWorker::start() {
    console::info("{}: {}, through {}", card_.label, route().device.name, route().backend);
    quarantined_ = false;
    life_ = {};
    try {
        link_.emplace(
            loop_, [this](const worker::Report& report) { on_report(report); },
            [this](const std::string& ending) { on_end(ending); });
    } catch (const std::system_error& failure) {
        on_end("did not start: " + failure.code().message());
        return;
    }
    link_->send(route().open);
    observer_.on_started();
}

void CardWorker::end(const worker::Failure& failure) {
    life_.failure = life_.failure.value_or(failure);
    link_->end();
}

void CardWorker::on_report(const worker::Report& report) {
    if (const auto* line = std::get_if<worker::Log>(&report)) {
        log_for(card_.label, *line);
    } else if (const auto* failure = std::get_if<worker::Failure>(&report)) {
        end(*failure);
    } else if (std::holds_alternative<worker::Opened>(report)) {
        life_.opened = true;
        note_progress(false);
    } else {
        observer_.on_report(report);
    }
}

void CardWorker::on_end(const std::string& ending) {
    link_.reset();
    quarantined_ = false;
    if (!life_.replaced) {
        recover(life_.failure.value_or(worker::Failure{ADIT_DEVICE_LOST, "its worker " + ending}));
    } else if (!stopped_) {
        start_after({});
    }
}

void CardWorker::recover(const worker::Failure& failure) {
    ++failures_;
    last_fault_ = failure.text;
    const std::string cause = describe(failure.text);
    const bool refused = failure.status == ADIT_UNSUPPORTED || failure.status == ADIT_INVALID_ARGUMENT;
    only_refused_ = only_refused_ && refused;
    if (const auto delay = policy_.after_failure(worker::Clock::now() - life_.began); delay && !refused) {
        console::warning("{}; restarting in {} s", cause, delay->count());
        start_after(*delay);
        return;
    }
    policy_ = {};
    // Another plugin would hide the mistake behind an invalid argument.
    if (failure.status != ADIT_INVALID_ARGUMENT && route_ + 1 < card_.routes.size()) {
        ++route_;
        console::warning("{}; trying {}", cause, route().backend);
        start_after({});
        return;
    }
    route_ = 0;
    quarantined_ = true;
    console::error("{}; quarantined for {} s", cause, seconds(healing_.quarantine_time));
    alarm_.run(healing_.command, "quarantine", card_, failure.text);
    start_after(healing_.quarantine_time);
}

std::string CardWorker::describe(const std::string& cause) const {
    return fmt::format("{} ({}) through {}: {}", card_.label, card_.device.name, route().backend, cause);
}

}  // namespace adit::supervisor
