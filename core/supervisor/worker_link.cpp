#include "supervisor/worker_link.hpp"

namespace adit::supervisor {

using namespace std::chrono_literals;

WorkerLink::WorkerLink(net::EventLoop& loop, std::function<void(const worker::Report&)> on_report,
                       std::function<void(const std::string&)> on_end)
    : on_report_(std::move(on_report)),
      on_end_(std::move(on_end)),
      watch_(loop, process_.channel().descriptor()),
      reaper_(loop) {
    watch_.when_readable([this] { read(); });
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

// One report at a time, so that a talkative worker cannot starve the pools.
void WorkerLink::read() {
    if (process_.channel().wait(0ms)) {
        std::optional<worker::Report> report;
        try {
            report = process_.channel().receive<worker::Report>();
        } catch (const std::runtime_error& garbled) {
            on_report_(worker::Failure{ADIT_DEVICE_LOST, garbled.what()});
        }
        if (!report) {
            reap();
            return;
        }
        on_report_(*report);
    }
    watch_.when_readable([this] { read(); });
}

void WorkerLink::reap() {
    if (process_.reap()) {
        std::exchange(on_end_, nullptr)(process_.ending());
    } else {
        reaper_.start(20ms, [this] { reap(); });
    }
}

}  // namespace adit::supervisor
