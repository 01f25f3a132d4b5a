#include "supervisor/worker_link.hpp"

namespace adit::supervisor {

using namespace std::chrono_literals;

WorkerLink::WorkerLink(net::EventLoop& loop, std::function<void(const worker::Report&)> on_report,
                       std::function<void(const std::string&)> on_end)
    : on_report_(std::move(on_report)),
      on_end_(std::move(on_end)),
      watch_(loop, process_.channel().descriptor()),
      reaper_(loop) {
    listen();
}

void WorkerLink::send(worker::Command command) {
    const bool waiting_for_room = !unsent_.empty();
    enqueue(unsent_, std::move(command));
    if (!waiting_for_room) {
        flush();
    }
}

void WorkerLink::flush() {
    while (!unsent_.empty() && process_.channel().try_send(unsent_.front())) {
        unsent_.pop_front();
    }
    if (!unsent_.empty()) {
        watch_.when_writable([this] { flush(); });
    }
}

void WorkerLink::end() {
    if (!std::exchange(is_ending_, true)) {
        process_.hang_up();
        reaper_.start({}, [this] { reap(); });
    }
}

// One report at a time, so that a talkative worker cannot starve the pools.
void WorkerLink::listen() {
    watch_.when_readable([this] {
        hear_one();
        if (!has_gone_quiet_) {
            listen();
        }
    });
}

bool WorkerLink::hear_one() {
    if (has_gone_quiet_ || !process_.channel().wait(0ms)) {
        return false;
    }
    std::optional<worker::Report> report;
    try {
        report = process_.channel().receive<worker::Report>();
    } catch (const std::runtime_error& garbled) {
        on_report_(worker::Failure{ADIT_DEVICE_LOST, garbled.what()});
    }
    if (report) {
        on_report_(*report);
    } else {
        has_gone_quiet_ = true;
        end();
    }
    return true;
}

void WorkerLink::reap() {
    if (!process_.reap()) {
        reaper_.start(10ms, [this] { reap(); });
        return;
    }
    while (hear_one()) {
    }
    std::exchange(on_end_, nullptr)(process_.ending());
}

}  // namespace adit::supervisor
