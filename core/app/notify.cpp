#include "app/commands.hpp"
#include "app/settings.hpp"
#include "monitor/notify/chat_text.hpp"
#include "monitor/notify/services.hpp"

#include <fmt/core.h>

namespace adit::app {
namespace {

/// Tries once, so that the owner sees at once what is wrong.
monitor::Delivery send_test(const rig_file::NotifyTarget& target) {
    net::EventLoop loop;
    const monitor::Event event{
        .type = monitor::Event::Type::test,
        .text = "This is a test. Trouble, its end and found blocks will be reported here",
        .time = loop.now()};
    monitor::Delivery delivery;
    const net::PendingPost post =
        net::post_once(loop, monitor::route_to(target), monitor::post_for(target, {event}, loop.now()),
                       [&](const net::PostResult& result) {
                           delivery = monitor::judge(target.format, result);
                           loop.stop();
                       });
    loop.run();
    return delivery;
}

}  // namespace

int notify_test(const Flags& flags) {
    const std::vector<rig_file::NotifyTarget> targets = load_settings(flags).notify;
    if (targets.empty()) {
        throw rig_file::Error("there is nothing to try: give -c a rig file that has `notify: [{url: ...}]`");
    }
    int exit_code = exit_success;
    for (std::size_t place = 0; place < targets.size(); ++place) {
        const monitor::Delivery delivery = send_test(targets[place]);
        std::string verdict = "delivered";
        if (delivery.outcome != monitor::Delivery::Outcome::delivered) {
            verdict = "FAILED: " + delivery.problem;
            verdict +=
                delivery.wait > Duration{} ? ". Try again in " + monitor::span_text(delivery.wait) : "";
            exit_code = exit_failure;
        }
        fmt::print("{}: {}\n", monitor::target_name(place, targets[place]), verdict);
    }
    return exit_code;
}

}  // namespace adit::app
