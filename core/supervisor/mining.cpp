#include "supervisor/mining.hpp"

#include "supervisor/status.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

namespace adit::supervisor {

using namespace std::chrono_literals;

Mining::Mining(net::EventLoop& loop, const std::vector<Card>& cards,
               std::chrono::milliseconds status_interval)
    : loop_(loop),
      status_interval_(status_interval),
      verifier_(loop, std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)),
      timer_(loop) {
    std::vector<std::vector<Card>> teams;
    for (const Card& card : cards) {
        const auto team = std::ranges::find_if(teams, [&](const std::vector<Card>& others) {
            return others.front().algorithm == card.algorithm && others.front().pools == card.pools;
        });
        (team == teams.end() ? teams.emplace_back() : *team).push_back(card);
    }
    for (const std::vector<Card>& team : teams) {
        groups_.emplace_back(loop, verifier_, team, [this] {
            if (all_given_up()) {
                stop();
            }
        });
    }
}

Mining::~Mining() {
    std::ranges::for_each(groups_, &Group::stop);
}

bool Mining::run() {
    for (const int signal : {SIGINT, SIGTERM}) {
        loop_.on_signal(signal, [this] { stop(); });
    }
    timer_.start(status_interval_, [this] { log_status(); });
    loop_.run();
    return !all_given_up();
}

void Mining::stop() {
    if (!std::exchange(stopping_, true)) {
        console::info("stopping");
        std::ranges::for_each(groups_, &Group::stop);
        finish_by(worker::Clock::now() + 1s);
    }
}

std::string Mining::summary() const {
    std::string text;
    for (const Group& group : groups_) {
        text += supervisor::summary(group);
    }
    return text;
}

bool Mining::all_given_up() const {
    return std::ranges::all_of(groups_, [](const Group& group) {
        return std::ranges::all_of(group.members(), [](const Group::Member& member) {
            return member.miner->state() == Miner::State::given_up;
        });
    });
}

void Mining::log_status() {
    for (const Group& group : groups_) {
        for (const std::string& line : status_lines(group)) {
            console::log_text(console::Level::info, line);
        }
    }
    timer_.start(status_interval_, [this] { log_status(); });
}

void Mining::finish_by(worker::Clock::time_point deadline) {
    if (std::ranges::all_of(groups_, &Group::finished) || worker::Clock::now() >= deadline) {
        timer_.cancel();
        loop_.stop();
    } else {
        timer_.start(10ms, [this, deadline] { finish_by(deadline); });
    }
}

}  // namespace adit::supervisor
