// What a loopback pool sees of a miner. Nothing here knows which miner it is.
#include "benchmarks/groups.hpp"
#include "benchmarks/host_load.hpp"
#include "e2e/fixture_rig.hpp"
#include "monitor/client.hpp"
#include "support/ledger.hpp"

#include <csignal>

namespace adit::benchmark {
namespace {

using namespace std::chrono_literals;
using test::Judgement;
using Seconds = std::chrono::duration<double>;

constexpr auto job_interval = 100ms;
constexpr std::uint64_t next_epoch_block = ethash_block + 30'000;

// For tuning, and for preparing the next epoch, in a miner that does either.
constexpr auto settling_time = 10s;

// No job is clean, since a miner that held back its late shares would seem to have none.
void send_jobs_for(test::ScriptedPool& pool, double seconds) {
    const auto start = std::chrono::steady_clock::now();
    for (auto due = start; due - start < Seconds(seconds); due += job_interval) {
        pool.send_job({.clean = false});
        std::this_thread::sleep_until(due + job_interval);
    }
}

class Session {
public:
    Session(const Plan& plan, const Miner& miner, Table& table)
        : plan_(plan),
          miner_(miner),
          table_(table),
          pool_(
              {.block = ethash_block, .hashes_per_share = plan.hashes_per_share, .recomputes_later = true}) {
        // The pool's own light cache must not be part of the miner's time.
        test::shared_dataset(
            algorithms::Algorithm("ethash"),
            algorithms::epoch_of_block(algorithms::Algorithm("ethash").epochs(), next_epoch_block).value());
    }

    void measure() {
        starts();
        std::this_thread::sleep_for(settling_time);
        stream_of_jobs();
        set_hashes_per_share(plan_.hashes_per_share * 1000);
        add_host_load(table_, miner_.name, *process_,
                      [&] { std::this_thread::sleep_for(Seconds(plan_.seconds)); });
        add_counted_rate("its own rate, one job");
        epoch_change();
        stop();
        const test::PoolRecord record = pool_.record();
        require(
            pool_.recompute() + record.count(Judgement::invalid) + record.count(Judgement::duplicate) == 0,
            "it sent invalid or duplicate shares");
    }

private:
    void starts() {
        std::vector<double> cold;
        std::vector<double> warm;
        for (unsigned i = 0; i < plan_.repeats; ++i) {
            stop();
            cache_.emplace();
            cold.push_back(seconds_to_first_share());
            // It may still be saving what it has built.
            std::this_thread::sleep_for(500ms);
            stop();
            warm.push_back(seconds_to_first_share());
        }
        table_.add("first share, nothing cached", miner_.name, "s", cold);
        table_.add("first share, after a restart", miner_.name, "s", warm);
    }

    double seconds_to_first_share() {
        const std::string job = pool_.send_job();
        return seconds_for([&] {
            process_.emplace(test::Command{.arguments = {"-c", "exec " + miner_.command},
                                           .environment = {{"POOL", pool_.url()},
                                                           {"API_PORT", std::to_string(api_port_)},
                                                           {"ADIT", test::adit_binary()},
                                                           {"XDG_CACHE_HOME", cache_->path()}},
                                           .program = "/bin/sh"});
            await_share(job);
        });
    }

    void await_share(const std::string& job) {
        for (auto waited = 1s; !pool_.wait_for_share_of(job, 1s); ++waited) {
            require(process_->running(), "it exited: " + process_->err());
            require(waited < test::patience, "no share came: " + process_->err());
        }
    }

    void stop() {
        if (process_) {
            process_->signal(SIGINT);
            require(process_->wait_for_exit().has_value(), "it did not stop");
            process_.reset();
        }
    }

    void stream_of_jobs() {
        const test::PoolRecord before = pool_.record();
        const double seconds = seconds_for([&] { send_jobs_for(pool_, plan_.seconds); });
        const test::PoolRecord after = pool_.record();
        const auto arrived = std::span(after.shares).subspan(before.shares.size());
        const auto shares = static_cast<double>(arrived.size());
        const auto stale = static_cast<double>(std::ranges::count(arrived, true, &test::JudgedShare::late));
        require(shares > 0, "it sent no share while jobs kept coming");
        table_.add("shares at 10 jobs a second", miner_.name, "", {shares});
        table_.add("rate at the pool", miner_.name, "MH/s",
                   {shares * plan_.hashes_per_share / seconds / 1e6});
        table_.add("stale window", miner_.name, "ms", {stale / shares * job_interval.count()});
        add_counted_rate("its own rate, 10 jobs a second");
    }

    void add_counted_rate(const std::string& measure) {
        if (miner_.command.find("API_PORT") != std::string::npos) {
            const std::string kilohashes(test::call(api_port_, "miner_getstat1").at(2).as_string());
            table_.add(measure, miner_.name, "MH/s", {std::stod(kilohashes) / 1e3});
        }
    }

    std::string set_hashes_per_share(double hashes, const test::JobOptions& job = {}) {
        pool_.set_hashes_per_share(hashes);
        return pool_.send_job(job);
    }

    /// From a job so easy that its first share comes at once, to that share.
    double milliseconds_to_answer(std::uint64_t block) {
        const double seconds =
            seconds_for([&] { await_share(set_hashes_per_share(plan_.hashes_per_share / 8, {block})); });
        set_hashes_per_share(plan_.hashes_per_share * 1000);
        std::this_thread::sleep_for(2 * job_interval);
        return 1e3 * seconds;
    }

    void epoch_change() {
        std::vector<double> ordinary(5);
        std::ranges::generate(ordinary, [&] { return milliseconds_to_answer(ethash_block); });
        table_.add("easy job to share", miner_.name, "ms", ordinary);
        table_.add("the same in the next epoch", miner_.name, "ms",
                   {milliseconds_to_answer(next_epoch_block)});
    }

    const Plan& plan_;
    const Miner& miner_;
    Table& table_;
    test::ScriptedPool pool_;
    const std::uint16_t api_port_ = test::ScriptedPool({.first_job = false}).port();
    std::optional<test::ScratchFolder> cache_;
    std::optional<test::Process> process_;
};

}  // namespace

void measure_at_pool(const Plan& plan, Table& table) {
    for (const Miner& miner : plan.miners) {
        table.attempt(miner.name, [&] { Session(plan, miner, table).measure(); });
    }
}

// Imaginary cards have no driver, so these figures are the core's alone.
void measure_scale(const Plan& plan, Table& table) {
    for (const std::size_t cards : {1, 16}) {
        const std::string subject = std::to_string(cards) + " imaginary cards";
        test::ScriptedPool pool({.hashes_per_share = 1e9});
        const test::FixtureRig rig{.native_cards = test::card_addresses(cards),
                                   .rules = "- options: {rest_ms: 50}\n"};
        std::optional<test::Process> miner;
        const double seconds = seconds_for([&] {
            require(miner.emplace(rig.mine(pool.url())).wait_for_text("and checked", cards),
                    "the rig did not start");
        });
        table.add("start to all cards mining", subject, "s", {seconds});
        std::this_thread::sleep_for(settling_time);
        add_host_load(table, subject, *miner, [&] { send_jobs_for(pool, plan.seconds); });
    }
}

}  // namespace adit::benchmark
