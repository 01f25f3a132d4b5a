#include "crew.hpp"

namespace adit::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// Long enough that even hundreds of threads seldom meet at the mutex.
constexpr std::chrono::milliseconds turn{2};

/// Returns whether steps are left.
bool take_turn(Job& job, Clock::time_point start) {
    while (job.step()) {
        if (Clock::now() - start >= turn) {
            return true;
        }
    }
    return false;
}

}  // namespace

Crew::Crew(std::uint32_t threads) {
    while (threads_.size() < threads) {
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
}

void Crew::wait(const Job& job) {
    std::unique_lock lock(mutex_);
    job_ended_.wait(lock, [&] { return !job.queued_ && job.threads_inside_ == 0; });
}

void Crew::withdraw(Job& job) {
    {
        const std::scoped_lock lock(mutex_);
        dequeue(job);
    }
    wait(job);
}

void Crew::add(std::deque<Job*>& queue, Job& job) {
    const std::scoped_lock lock(mutex_);
    queue.push_back(&job);
    job.queued_ = true;
    job_added_.notify_all();
}

void Crew::dequeue(Job& job) {
    std::erase(searches_, &job);
    std::erase(builds_, &job);
    job.queued_ = false;
}

void Crew::work(const std::stop_token& stop) {
    Clock::duration search_lead{};  // over building, counted while both had work
    std::unique_lock lock(mutex_);
    while (job_added_.wait(lock, stop, [this] { return !searches_.empty() || !builds_.empty(); })) {
        const bool contested = !searches_.empty() && !builds_.empty();
        const bool searching = contested ? search_lead.count() <= 0 : builds_.empty();
        Job& job = searching ? *searches_.front() : *builds_.front();
        ++job.threads_inside_;
        lock.unlock();

        const Clock::time_point start = Clock::now();
        const bool steps_left = take_turn(job, start);
        if (contested) {
            search_lead += (Clock::now() - start) * (searching ? 1 : -1);
        }

        lock.lock();
        if (!steps_left) {
            dequeue(job);
        }
        if (--job.threads_inside_ == 0 && !job.queued_) {
            job_ended_.notify_all();
        }
    }
}

}  // namespace adit::cpu
