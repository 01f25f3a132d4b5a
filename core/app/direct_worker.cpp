#include "app/direct_worker.hpp"

#include "base/text.hpp"
#include "console/build_progress.hpp"

namespace adit::devices {
namespace {

// Compiling a kernel can take a driver a minute.
constexpr std::chrono::seconds longest_silence{180};

}  // namespace

DirectWorker::DirectWorker(std::string label, const Route& route) : label_(std::move(label)) {
    can_probe_ = ask<worker::Opened>(route.open).can_probe;
}

void DirectWorker::send(const worker::Command& command) {
    silent_since_ = worker::Clock::now();
    if (!process_.channel().try_send(command)) {
        throw sdk::Error(ADIT_DEVICE_LOST, "its worker has stopped listening");
    }
}

worker::Report DirectWorker::receive() {
    const auto left = silent_since_ + longest_silence - worker::Clock::now();
    if (!process_.channel().wait(std::chrono::ceil<std::chrono::milliseconds>(left))) {
        throw sdk::Error(ADIT_DEVICE_LOST, fmt::format("its worker hung for {} s", longest_silence.count()));
    }
    auto report = process_.channel().receive<worker::Report>();
    if (!report) {
        process_.wait_for_end();
        throw sdk::Error(ADIT_DEVICE_LOST, "its worker " + process_.ending());
    }
    // Readings come from a thread of their own, which goes on when the device hangs.
    if (!std::holds_alternative<worker::Readings>(*report)) {
        silent_since_ = worker::Clock::now();
    }
    return std::move(*report);
}

worker::Report DirectWorker::next() {
    std::optional<console::BuildProgress> build;
    while (true) {
        worker::Report report = receive();
        if (const auto* line = std::get_if<worker::Log>(&report)) {
            log_for(label_, *line);
        } else if (const auto* progress = std::get_if<worker::Progress>(&report)) {
            (build ? *build : build.emplace(label_)).set(progress->fraction);
        } else if (const auto* shortage = std::get_if<worker::OutOfMemory>(&report)) {
            throw sdk::Error(ADIT_OUT_OF_MEMORY, shortage->text);
        } else if (const auto* failure = std::get_if<worker::Failure>(&report)) {
            throw sdk::Error(failure->status, failure->text);
        } else {
            return report;
        }
    }
}

std::optional<std::string> use_card(const Card& card,
                                    const std::function<void(DirectWorker&, const Route&)>& use) {
    std::optional<std::string> last_failure;
    for (const Route& route : card.routes) {
        try {
            DirectWorker worker(card.label, route);
            use(worker, route);
            return std::nullopt;
        } catch (const sdk::Error& failure) {
            last_failure = printable(failure.what());
            log::error("{} ({}) through {}: {}", card.label, card.device.name, route.backend, *last_failure);
            if (failure.status() == ADIT_INVALID_ARGUMENT || failure.status() == ADIT_OUT_OF_MEMORY) {
                break;
            }
        }
    }
    return last_failure;
}

}  // namespace adit::devices
