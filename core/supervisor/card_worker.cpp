#include "supervisor/card_worker.hpp"

#include "console/log.hpp"

namespace adit::supervisor {

CardWorker::CardWorker(net::EventLoop& loop, Card card, Observer& observer)
    : loop_(loop), card_(std::move(card)), observer_(observer), start_timer_(loop) {
    start_timer_.start({}, [this] { start(); });
}

void CardWorker::send(worker::Command command) {
    if (link_) {
        link_->send(std::move(command));
    }
}

void CardWorker::stop() {
    stopped_ = true;
    start_timer_.cancel();
    if (link_) {
        link_->hang_up();
    }
}

void CardWorker::start() {
    const Route& route = card_.routes[route_];
    console::info("{}: {}, through {}", card_.label, route.device.name, route.backend);
    started_ = worker::Clock::now();
    last_words_.reset();
    try {
        link_.emplace(
            loop_, [this](const worker::Report& report) { on_report(report); },
            [this](const std::string& ending) { on_end(ending); });
    } catch (const std::system_error& failure) {
        on_end(fmt::format("did not start: {}", failure.code().message()));
        return;
    }
    link_->send(route.open);
    observer_.on_started();
}

void CardWorker::on_report(const worker::Report& report) {
    if (const auto* line = std::get_if<worker::Log>(&report)) {
        log_for(card_.label, *line);
    } else if (const auto* failure = std::get_if<worker::Failure>(&report)) {
        last_words_ = *failure;
    } else {
        observer_.on_report(report);
    }
}

void CardWorker::on_end(const std::string& ending) {
    link_.reset();
    if (!stopped_) {
        recover(last_words_.value_or(worker::Failure{ADIT_DEVICE_LOST, "its worker " + ending}));
    }
    observer_.on_ended();
}

void CardWorker::recover(const worker::Failure& failure) {
    const std::string cause = fmt::format("{} ({}) through {}: {}", card_.label, card_.device.name,
                                          card_.routes[route_].backend, failure.text);
    const bool would_recur = failure.status == ADIT_UNSUPPORTED || failure.status == ADIT_INVALID_ARGUMENT;
    if (const auto delay = restarts_.after_failure(worker::Clock::now() - started_); delay && !would_recur) {
        console::warning("{}; restarting in {} s", cause, delay->count());
        start_timer_.start(*delay, [this] { start(); });
        return;
    }
    restarts_ = {};
    // Another plugin would hide the user's mistake.
    route_ = failure.status == ADIT_INVALID_ARGUMENT ? card_.routes.size() : route_ + 1;
    if (given_up()) {
        console::error("{}; giving up on this device", cause);
    } else {
        console::warning("{}; trying {}", cause, card_.routes[route_].backend);
        start_timer_.start({}, [this] { start(); });
    }
}

}  // namespace adit::supervisor
