#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace adit::cpu {

/// Work that many threads share in short steps.
class Job {
public:
    virtual ~Job() = default;

    /// Returns false once no step is left to begin.
    virtual bool step() noexcept = 0;

private:
    friend class Crew;
    bool queued_ = false;
    std::uint32_t threads_inside_ = 0;
};

/// A device's threads. They take each kind of job in order, give the two kinds equal time, and sleep when
/// idle.
class Crew {
public:
    explicit Crew(std::uint32_t threads);

    std::uint32_t size() const noexcept { return threads_.size(); }
    void add_search(Job& job) { add(searches_, job); }
    void add_build(Job& job) { add(builds_, job); }

    /// Sleeps until the job has ended.
    void wait(const Job& job);

    /// Ends the job after the steps that are under way.
    void withdraw(Job& job);

private:
    void add(std::deque<Job*>& queue, Job& job);
    void dequeue(Job& job);
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any job_added_;
    std::condition_variable job_ended_;
    std::deque<Job*> searches_;
    std::deque<Job*> builds_;
    std::vector<std::jthread> threads_;
};

}  // namespace adit::cpu
