#include "monitor/notify/outbox.hpp"

#include "base/log.hpp"

#include <algorithm>
#include <utility>

namespace adit::monitor {

using namespace std::chrono_literals;

void Outbox::configure(std::size_t place, const rig_file::NotifyTarget& target) {
    name_ = target_name(place, target);
    target_ = target;
    route_ = route_to(target);
    retry_at_ = {};
    schedule();
}

void Outbox::add(Event event) {
    if (waiting_.empty()) {
        gathered_at_ = clock_.now() + std::min<Duration>(target_.delay, 5s);
    }
    std::erase_if(waiting_, [&](const Event& older) { return older.subject == event.subject; });
    waiting_.push_back(std::move(event));
    drop_oldest_blocks();
    schedule();
}

// Each block's text gives the count so far, so the latest ones tell of the others too.
void Outbox::drop_oldest_blocks() {
    const auto blocks =
        static_cast<std::size_t>(std::ranges::count(waiting_, Event::Type::block, &Event::type));
    for (std::size_t left = blocks; left > max_waiting_blocks; --left) {
        waiting_.erase(std::ranges::find(waiting_, Event::Type::block, &Event::type));
    }
}

void Outbox::hurry() {
    is_hurried_ = true;
    retry_at_ = retry_at_ == Time::max() ? retry_at_ : Time{};
    schedule();
}

Time Outbox::due() const {
    const Time allowed = std::max(service_allows_at_, retry_at_);
    return is_hurried_ ? allowed : std::max({allowed, gathered_at_, limit_.next_allowed()});
}

void Outbox::schedule() {
    if (waiting_.empty() || !sending_.empty() || due() == Time::max()) {
        timer_.cancel();
    } else {
        timer_.start(due() - clock_.now(), [this] { send(); });
    }
}

void Outbox::send() {
    sending_ = std::exchange(waiting_, {});
    post_ = poster_(route_, post_for(target_, sending_, clock_.now()),
                    [this](const net::PostResult& result) { take_result(result); });
}

void Outbox::take_result(const net::PostResult& result) {
    const Delivery delivery = judge(target_.format, result);
    post_.reset();
    service_allows_at_ = clock_.now() + std::max<Duration>(delivery.wait, shortest_gap);
    if (delivery.outcome == Delivery::Outcome::delivered) {
        limit_.allow(clock_.now());
        retries_.reset();
        if (!std::exchange(problem_, {}).empty()) {
            log::info("{} works again", name_);
        }
        log::debug("{} has taken a message", name_);
    } else {
        std::erase_if(sending_, [this](const Event& event) {
            return std::ranges::find(waiting_, event.subject, &Event::subject) != waiting_.end();
        });
        waiting_.insert(waiting_.begin(), sending_.begin(), sending_.end());
        drop_oldest_blocks();
        take_failure(delivery);
    }
    sending_.clear();
    schedule();
}

void Outbox::take_failure(const Delivery& delivery) {
    const char* next = "Adit keeps trying";
    if (delivery.outcome == Delivery::Outcome::failed) {
        retry_at_ =
            clock_.now() + (delivery.wait > Duration{} ? retries_.next(1s, 10min) : retries_.next(5s, 10min));
    } else if (delivery.outcome == Delivery::Outcome::refused) {
        retry_at_ = clock_.now() + retries_.next(5min, 1h);
    } else {
        retry_at_ = Time::max();
        next = "Adit tries it again only after a reload";
    }
    const bool is_news = std::exchange(problem_, delivery.problem) != delivery.problem;
    if (is_news || delivery.outcome == Delivery::Outcome::gone) {
        log::warning("{} was not notified: {}. {}", name_, delivery.problem, next);
    }
}

}  // namespace adit::monitor
