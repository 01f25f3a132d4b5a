#include "devices/worker_link.hpp"

namespace adit::devices {

using namespace std::chrono_literals;

ProcessLink::ProcessLink(net::EventLoop& loop, Handlers handlers)
    : handlers_(std::move(handlers)), watch_(loop, process_.channel().descriptor()), reaper_(loop) {
    listen();
}

void ProcessLink::send(worker::Command command) {
    const bool waiting_for_room = !unsent_.empty();
    enqueue(unsent_, std::move(command));
    if (!waiting_for_room) {
        flush();
    }
}

void ProcessLink::flush() {
    while (!unsent_.empty() && process_.channel().try_send(unsent_.front())) {
        unsent_.pop_front();
    }
    if (!unsent_.empty()) {
        watch_.when_writable([this] { flush(); });
    }
}

void ProcessLink::end() {
    if (!std::exchange(is_ending_, true)) {
        process_.hang_up();
        reaper_.start({}, [this] { reap(); });
    }
}

// One report at a time, so that a talkative worker cannot starve the pools.
void ProcessLink::listen() {
    watch_.when_readable([this] {
        hear_one();
        if (!has_gone_quiet_) {
            listen();
        }
    });
}

bool ProcessLink::hear_one() {
    if (has_gone_quiet_ || !process_.channel().wait(0ms)) {
        return false;
    }
    std::optional<worker::Report> report;
    try {
        report = process_.channel().receive<worker::Report>();
    } catch (const std::runtime_error& garbled) {
        handlers_.on_report(worker::Failure{ADIT_DEVICE_LOST, garbled.what()});
    }
    if (report) {
        handlers_.on_report(*report);
    } else {
        has_gone_quiet_ = true;
        end();
    }
    return true;
}

void ProcessLink::reap() {
    if (!process_.reap()) {
        reaper_.start(10ms, [this] { reap(); });
        return;
    }
    while (hear_one()) {
    }
    std::exchange(handlers_.on_end, nullptr)(process_.ending());
}

}  // namespace adit::devices
