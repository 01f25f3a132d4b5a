#include "supervisor/benchmark.hpp"

#include "farm/nonce_ledger.hpp"
#include "farm/random.hpp"
#include "supervisor/candidate.hpp"

#include <algorithm>

namespace adit::supervisor {
namespace {

using Seconds = std::chrono::duration<double>;

struct Count {
    std::uint64_t hashes = 0;
    double seconds = 0;

    double rate() const { return static_cast<double>(hashes) / seconds; }
};

/// Searches as in mining, and counts by the worker's clock from the end of its first report's batches.
Count search(DirectWorker& worker, std::uint64_t generation, const pow::Work& work, Seconds length,
             farm::Audit* audit) {
    farm::NonceLedger ledger(farm::random_seed());
    const auto lease = [&](std::uint64_t count) {
        const farm::Lease leased = ledger.lease(work.header, work.extranonce, count);
        return worker::NonceRange{leased.first, leased.count};
    };
    worker.send(
        worker::Search{generation, work.header, pow::boundary_of(work.target), work.height, lease(1 << 16)});

    Count count;
    std::optional<worker::Clock::time_point> start;
    while (count.seconds < length.count()) {
        const worker::Report report = worker.next();
        const auto* need = std::get_if<worker::NeedNonces>(&report);
        if (need != nullptr && need->generation == generation) {
            worker.send(worker::MoreNonces{generation, lease(need->count)});
        }
        const auto* results = std::get_if<worker::Results>(&report);
        if (results == nullptr || results->generation != generation) {
            continue;
        }
        if (!start) {
            start = results->time;
            continue;
        }
        count.hashes += results->hashes;
        count.seconds = Seconds(results->time - *start).count();
        for (std::size_t i = 0; audit != nullptr && i < results->hits.size(); ++i) {
            audit->add(candidate_of(results->hits[i]));
        }
    }
    return count;
}

/// Enough hits for a margin under 1%, and too few to slow the device or the host.
pow::Hash256 audit_target(double hashrate, Seconds length) {
    const double hits_per_second = std::min(10'000.0, 100'000 / length.count());
    return pow::target_for_hashes(std::max(4.0, hashrate / hits_per_second));
}

}  // namespace

Benchmark run_benchmark(DirectWorker& worker, const EpochData& data, Seconds length) {
    Benchmark result;
    // First, since the probe's memory and the dataset need not both fit.
    if (worker.can_probe()) {
        result.ceiling = measure_reads(worker, pow::dataset_bytes(data.epoch)).hashrate;
    }
    result.dataset_seconds = worker.ask<worker::Built>(data.prepare).seconds;

    pow::Work work{.header = farm::random_header(), .epoch = data.epoch};
    const Count warm_up = search(worker, 1, work, std::min(length, Seconds(1)), nullptr);

    work.target = audit_target(warm_up.rate(), length);
    farm::Audit audit(work, farm::random_seed());
    const Count count = search(worker, 2, work, length, &audit);
    worker.send(worker::Idle{3});

    result.seconds = count.seconds;
    result.hashrate = count.rate();
    result.audit = audit.conclude(data.dataset, count.hashes);
    result.verified_hashrate = result.audit.verified_hashes / count.seconds;
    result.verified_margin = result.audit.margin / count.seconds;
    return result;
}

ReadSpeed measure_reads(DirectWorker& worker, std::uint64_t dataset_bytes) {
    constexpr std::uint32_t page_bytes = 128;
    constexpr double pages_per_hash = 64;
    const double reads =
        worker.ask<worker::Measurement>(worker::ProbeReads{dataset_bytes, page_bytes}).values[0];
    return {reads * page_bytes, reads / pages_per_hash};
}

}  // namespace adit::supervisor
