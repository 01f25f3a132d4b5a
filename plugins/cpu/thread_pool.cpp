#include "thread_pool.hpp"

namespace adit::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// A thread stays on one task for this long, so that even hundreds of threads seldom meet at the mutex.
constexpr std::chrono::milliseconds time_slice{2};

/// Runs steps of the task for one time slice. Returns whether any steps are left.
bool run_time_slice(Task& task, Clock::time_point start) {
    while (task.step()) {
        if (Clock::now() - start >= time_slice) {
            return true;
        }
    }
    return false;
}

}  // namespace

ThreadPool::ThreadPool(std::uint32_t threads) {
    while (threads_.size() < threads) {
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
}

void ThreadPool::wait(const Task& task) {
    std::unique_lock lock(mutex_);
    task_ended_.wait(lock, [&] { return !task.queued_ && task.threads_inside_ == 0; });
}

void ThreadPool::cancel(Task& task) {
    {
        const std::scoped_lock lock(mutex_);
        dequeue(task);
    }
    wait(task);
}

void ThreadPool::add(std::deque<Task*>& queue, Task& task) {
    const std::scoped_lock lock(mutex_);
    queue.push_back(&task);
    task.queued_ = true;
    task_added_.notify_all();
}

void ThreadPool::dequeue(Task& task) {
    std::erase(searches_, &task);
    std::erase(builds_, &task);
    task.queued_ = false;
}

void ThreadPool::work(const std::stop_token& stop) {
    // How much longer this thread has searched than built, while there were tasks of both kinds.
    Clock::duration search_lead{};
    std::unique_lock lock(mutex_);
    while (task_added_.wait(lock, stop, [this] { return !searches_.empty() || !builds_.empty(); })) {
        const bool both_kinds = !searches_.empty() && !builds_.empty();
        const bool searching = both_kinds ? search_lead.count() <= 0 : builds_.empty();
        Task& task = searching ? *searches_.front() : *builds_.front();
        ++task.threads_inside_;
        lock.unlock();

        const Clock::time_point start = Clock::now();
        const bool steps_left = run_time_slice(task, start);
        if (both_kinds) {
            search_lead += (Clock::now() - start) * (searching ? 1 : -1);
        }

        lock.lock();
        if (!steps_left) {
            dequeue(task);
        }
        if (--task.threads_inside_ == 0 && !task.queued_) {
            task_ended_.notify_all();
        }
    }
}

}  // namespace adit::cpu
