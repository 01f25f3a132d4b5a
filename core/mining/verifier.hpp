#pragma once

#include "mining/audit.hpp"
#include "mining/job_source.hpp"

namespace adit::mining {

/// Judges one card's hits. Every share is recomputed in full before it goes out. The other hits, which the
/// card finds for the audit, get their closing hash checked, and a sample of them is recomputed too.
class Verifier {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void on_share(const Task& task, const adit_hit& hit) = 0;
        virtual void on_wrong_result() = 0;
        virtual void on_shortfall(double verified_fraction) = 0;
        /// backlog() has fallen.
        virtual void on_room() = 0;
    };

    Verifier(Machine& machine, Observer& observer) : machine_(machine), observer_(observer) {}

    void inspect(const Task& task, const worker::Results& results);
    void pass_time(std::chrono::milliseconds elapsed);

    /// The audit begins again, and what the last worker did wrong is no longer reported.
    void start_over();

    std::uint64_t backlog() const { return waiting_.size() + being_recomputed_.size(); }
    std::uint64_t wrong_results() const { return wrong_results_; }
    /// Empty until there are enough hits to tell.
    std::optional<double> verified_fraction() const;

private:
    struct Candidate {
        Task task;
        adit_hit hit{};
        std::optional<algorithms::Reads> hint;
        bool is_share = false;
        std::uint64_t life = 0;
    };

    bool is_sample_due(const Task& task, Time now);
    void recompute_waiting();
    void judge(const std::vector<bool>& verdicts);
    void count_wrong(std::uint64_t count, std::uint64_t life);

    Machine& machine_;
    Observer& observer_;
    AuditWindow audit_;
    Time next_sample_;
    std::pair<algorithms::Epoch, std::uint64_t> sampled_program_;
    std::uint64_t life_ = 0;  ///< counts the workers
    std::deque<Candidate> waiting_;
    std::vector<Candidate> being_recomputed_;
    std::uint64_t wrong_results_ = 0;
};

}  // namespace adit::mining
