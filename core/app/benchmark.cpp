#include "app/benchmark.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "mining/nonce_ledger.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace adit::mining {
namespace {

using Seconds = std::chrono::duration<double>;

/// A search that goes on as in mining.
class EndlessSearch {
public:
    EndlessSearch(devices::DirectWorker& worker, const algorithms::Work& work, double hits_per_second)
        : worker_(worker), header_(work.header) {
        worker.send(worker::Search{1, work.header, 0, work.height, lease(1 << 16), hits_per_second});
    }

    worker::Results next() {
        while (true) {
            worker::Report report = worker_.next();
            if (auto* results = std::get_if<worker::Results>(&report)) {
                return std::move(*results);
            }
            if (const auto* need = std::get_if<worker::NeedNonces>(&report)) {
                worker_.send(worker::MoreNonces{1, lease(need->count)});
            } else if (const auto* news = std::get_if<worker::Tuning>(&report)) {
                variant = printable(news->winner);
            } else if (const auto* readings = std::get_if<worker::Readings>(&report);
                       readings != nullptr && readings->sensors.power_watts > 0) {
                watts.push_back(readings->sensors.power_watts);
            }
        }
    }

    void end() { worker_.send(worker::Idle{2}); }

    std::optional<std::string> variant;  ///< empty while the device is being tuned
    std::vector<double> watts;

private:
    worker::NonceRange lease(std::uint64_t count) {
        const Lease leased = ledger_.lease(header_, {}, count);
        return {leased.first, leased.count};
    }

    devices::DirectWorker& worker_;
    Hash256 header_;
    NonceLedger ledger_{random_seed()};
};

/// Counts the distinct hits whose closing hash holds, and then discounts them by a sample that it recomputes.
void audit(const std::vector<worker::Results>& reports, const EpochData& data, const algorithms::Work& work,
           Benchmark& result) {
    constexpr std::size_t sample_size = 64;
    std::unordered_set<std::uint64_t> nonces;
    std::vector<Claim> hits;
    for (const worker::Results& results : reports) {
        result.count += {results.hashes, results.expected_hits};
        for (const adit_hit& hit : results.hits) {
            if (algorithms::boundary_of(data.closing_hash(work, hit)) > results.boundary) {
                ++result.wrong_hits;
            } else if (nonces.insert(hit.nonce).second) {
                hits.push_back({&work, hit});
            }
        }
    }
    std::vector<Claim> sample;
    std::ranges::sample(hits, std::back_inserter(sample), sample_size, std::mt19937_64(random_seed()));
    const auto right = static_cast<std::size_t>(std::ranges::count(data.are_right(sample), true));
    result.recomputed_hits = sample.size();
    result.wrong_hits += sample.size() - right;
    result.count.hits = sample.empty() ? 0 : hits.size() * right / sample.size();
}

}  // namespace

Benchmark run_benchmark(devices::DirectWorker& worker, const EpochData& data, std::uint64_t height,
                        Seconds length) {
    Benchmark result;
    // First, since the probe's memory and the dataset need not both fit.
    if (worker.can_probe()) {
        result.ceiling =
            measure_reads(worker, data.hash_function, algorithms::dataset_bytes(data.epoch)).hashrate;
    }
    result.dataset_seconds = worker.ask<worker::Built>(data.prepare).seconds;

    // Enough hits for a margin near 1%, and too few to slow the device or to fill the host's memory.
    const algorithms::Work work{.header = random_header(), .epoch = data.epoch, .height = height};
    EndlessSearch search(worker, work, std::min(5'000.0, 100'000 / length.count()));

    // Time is the worker's, from the end of one batch to the end of another.
    const auto first = search.next().time;
    auto start = first;
    while (start - first < std::min(length, Seconds(1)) || search.variant == "") {
        start = search.next().time;
    }
    search.watts.clear();
    std::vector<worker::Results> reports;
    while (result.seconds < length.count()) {
        result.seconds = Seconds(reports.emplace_back(search.next()).time - start).count();
    }
    search.end();
    result.variant = search.variant;
    if (!search.watts.empty()) {
        result.watts =
            std::reduce(search.watts.begin(), search.watts.end()) / static_cast<double>(search.watts.size());
    }
    audit(reports, data, work, result);
    return result;
}

ReadSpeed measure_reads(devices::DirectWorker& worker, const algorithms::HashFunction& function,
                        std::uint64_t dataset_bytes) {
    constexpr double reads_per_hash = 64;
    const std::uint32_t read_bytes = function.read_bytes();
    const double reads =
        worker.ask<worker::Measurement>(worker::ProbeReads{dataset_bytes, read_bytes}).values[0];
    return {reads * read_bytes, reads / reads_per_hash};
}

}  // namespace adit::mining
