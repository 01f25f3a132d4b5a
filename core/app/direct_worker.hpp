#pragma once

#include "base/log.hpp"
#include "devices/cards.hpp"
#include "devices/worker_process.hpp"

#include <adit/plugin.hpp>

namespace adit::devices {

/// A worker that its caller waits on, for measurements. Whatever goes wrong is thrown as sdk::Error.
class DirectWorker {
public:
    /// Returns with the device open.
    DirectWorker(std::string label, const Route& route);

    bool can_probe() const { return can_probe_; }

    void send(const worker::Command& command);

    /// The next report that is not a log line, progress or a failure.
    worker::Report next();

    /// Sends a command and waits for its answer.
    template <class Answer>
    Answer ask(const worker::Command& command) {
        send(command);
        while (true) {
            if (auto report = next(); std::holds_alternative<Answer>(report)) {
                return std::get<Answer>(std::move(report));
            }
        }
    }

private:
    worker::Report receive();

    std::string label_;
    WorkerProcess process_;
    bool can_probe_ = false;
    worker::Clock::time_point silent_since_;
};

/// Calls use with a worker on the card's first route, and on each next one for as long as it throws. Returns
/// the last failure, or nothing after a success.
std::optional<std::string> use_card(const Card& card,
                                    const std::function<void(DirectWorker&, const Route&)>& use);

}  // namespace adit::devices
