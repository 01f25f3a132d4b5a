#pragma once

#include "mining/audit.hpp"
#include "mining/job_source.hpp"

namespace adit::mining {

/// Checks one card's hits. Every share is recomputed in full before it goes out. The other hits, which the
/// card finds for the audit, get their final hash checked, and a sample of them is recomputed too.
class Verifier {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void on_share(const Task& task, const adit_hit& hit) = 0;
        virtual void on_wrong_result() = 0;
        /// The card finds fewer hits than its hashrate predicts.
        virtual void on_shortfall(double verified_fraction) = 0;
        virtual void on_backlog_shrunk() = 0;
    };

    struct Totals {
        HitCount count;
        std::uint64_t recomputed = 0;
        std::uint64_t recomputed_right = 0;
    };

    Verifier(Machine& machine, const AuditPace& pace, Observer& observer)
        : machine_(machine), pace_(pace), observer_(observer) {}

    void check(const Task& task, const worker::Results& results);
    void pass_time(std::chrono::milliseconds elapsed);

    /// Begins the audit again. Wrong results of the last worker are still counted, but no longer reported.
    void start_new_worker();

    /// The hits that have yet to be recomputed.
    std::uint64_t backlog() const { return waiting_.size() + being_recomputed_.size(); }
    std::uint64_t wrong_results() const { return wrong_results_; }
    const Totals& totals() const { return totals_; }
    void reset_totals() { totals_ = {}; }
    /// It is empty until there are enough hits to tell.
    std::optional<double> verified_fraction() const;

private:
    struct Candidate {
        Task task;
        adit_hit hit{};
        std::optional<algorithms::Reads> hint;
        bool is_share = false;
        std::uint64_t worker_number = 0;
    };

    bool is_sample_due(const Task& task, Time now);
    void recompute_waiting();
    void take_verdicts(const std::vector<bool>& verdicts);
    void count_wrong(std::uint64_t count, std::uint64_t worker_number);

    Machine& machine_;
    const AuditPace& pace_;
    Observer& observer_;
    Totals totals_;
    AuditWindow audit_;
    Time next_sample_;
    std::pair<algorithms::Epoch, std::uint64_t> sampled_program_;
    std::uint64_t worker_number_ = 0;
    std::deque<Candidate> waiting_;
    std::vector<Candidate> being_recomputed_;
    std::uint64_t wrong_results_ = 0;
};

}  // namespace adit::mining
