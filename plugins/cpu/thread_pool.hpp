// The threads that hash batches and fill datasets.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace adit::cpu {

/// Work that many threads share in short steps.
class Task {
public:
    virtual ~Task() = default;

    /// Does one step. Many threads call it at once. Returns false when no step is left to begin.
    virtual bool step() noexcept = 0;

private:
    friend class ThreadPool;
    bool queued_ = false;
    std::uint32_t threads_inside_ = 0;
};

/// Runs searches and dataset builds, each kind in the order added. All threads work on the same task, and the
/// two kinds get equal time, which a general thread pool does not offer.
class ThreadPool {
public:
    explicit ThreadPool(std::uint32_t threads);

    std::uint32_t size() const noexcept { return threads_.size(); }
    void add_search(Task& task) { add(searches_, task); }
    void add_build(Task& task) { add(builds_, task); }

    /// Sleeps until the task has ended.
    void wait(const Task& task);

    /// Lets no further step of the task begin, and waits for those that are under way.
    void cancel(Task& task);

private:
    void add(std::deque<Task*>& queue, Task& task);
    void dequeue(Task& task);
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any task_added_;
    std::condition_variable task_ended_;
    std::deque<Task*> searches_;
    std::deque<Task*> builds_;
    std::vector<std::jthread> threads_;
};

}  // namespace adit::cpu
