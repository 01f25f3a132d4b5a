#include "supervisor/epoch_data.hpp"

#include "farm/random.hpp"
#include "pow/proof.hpp"
#include "pow/target.hpp"

#include <algorithm>
#include <random>

namespace adit::supervisor {
namespace {

constexpr std::uint32_t items_at_each_end = 4;
constexpr std::uint32_t random_items = 248;
constexpr std::uint64_t known_hashes = 4;

std::vector<worker::KnownItem> known_items(const pow::LightDataset& dataset, std::mt19937& random) {
    std::vector<worker::KnownItem> items;
    const auto add = [&](std::uint32_t index) {
        items.push_back({index, pow::dataset_item(dataset, index)});
    };
    const std::uint32_t last = dataset.pages * 2 - 1;
    for (std::uint32_t i = 0; i < items_at_each_end; ++i) {
        add(i);
        add(last - i);
    }
    for (std::uint32_t i = 0; i < random_items; ++i) {
        add(std::uniform_int_distribution<std::uint32_t>(0, last)(random));
    }
    return items;
}

/// A few nonces across a 32-bit carry, under a boundary that all but one of them meet.
worker::KnownAnswers known_answers(const EpochOrder& order, const pow::LightDataset& dataset) {
    std::mt19937 random(farm::random_seed());
    worker::KnownAnswers known{
        .items = known_items(dataset, random), .header = farm::random_header(), .height = order.height};
    known.nonces = {(std::uint64_t{random() | 1} << 32) - known_hashes / 2, known_hashes};

    std::vector<pow::Attempt> attempts;
    attempts.reserve(known_hashes);
    for (std::uint64_t i = 0; i < known_hashes; ++i) {
        attempts.push_back({known.header, known.height, known.nonces.first + i});
    }
    std::vector<std::uint64_t> tops;
    for (const pow::HashResult& result : pow::hash_many(order.algorithm, dataset, attempts)) {
        known.hits.push_back({.nonce = known.nonces.first + tops.size()});
        std::ranges::copy(result.mix_hash, known.hits.back().mix_hash);
        tops.push_back(pow::boundary_of(result.final_hash));
    }
    const auto highest = std::ranges::max_element(tops);
    known.boundary = *highest - 1;
    known.hits.erase(known.hits.begin() + (highest - tops.begin()));
    return known;
}

}  // namespace

pow::Hash256 EpochData::closing_hash(const pow::Work& work, const adit_hit& hit) const {
    return pow::final_hash(algorithm, work.header, hit.nonce, std::to_array(hit.mix_hash));
}

std::vector<bool> EpochData::are_right(std::span<const Claim> claims) const {
    std::vector<bool> verdicts(claims.size());
    const auto judge = [&](std::size_t index, const pow::HashResult& truth) {
        verdicts[index] = truth.mix_hash == std::to_array(claims[index].hit.mix_hash);
    };
    // Those without a hint go together, so that they wait for memory side by side.
    std::vector<std::size_t> unhinted;
    std::vector<pow::Attempt> attempts;
    for (std::size_t index = 0; index < claims.size(); ++index) {
        const Claim& claim = claims[index];
        const pow::Attempt attempt{claim.work->header, claim.work->height, claim.hit.nonce};
        if (claim.hint != nullptr) {
            pow::Reads hint = *claim.hint;
            judge(index, pow::hash_with_hint(algorithm, dataset, attempt, hint));
        } else {
            unhinted.push_back(index);
            attempts.push_back(attempt);
        }
    }
    auto index = unhinted.begin();
    for (const pow::HashResult& truth : pow::hash_many(algorithm, dataset, attempts)) {
        judge(*index++, truth);
    }
    return verdicts;
}

void EpochData::keep_in(const LightCacheFolder& folder, const std::stop_token& stop) const {
    if (!came_from_disk) {
        folder.store(pow::seed_of(epoch), prepare.light_cache->bytes(), stop);
    }
}

std::shared_ptr<const EpochData> make_epoch_data(const EpochOrder& order, const LightCacheFolder& folder,
                                                 const std::stop_token& stop) {
    const pow::Epoch& epoch = order.epoch;
    const pow::Hash256 seed = pow::seed_of(epoch);
    const std::size_t items = pow::light_cache_items(epoch);
    auto data = std::make_shared<EpochData>();
    auto memory =
        worker::SharedMemory::create(items * sizeof(pow::Hash512), [&](std::span<std::uint8_t> bytes) {
            data->came_from_disk = folder.load(seed, bytes);
            if (!data->came_from_disk) {
                pow::build_light_cache({reinterpret_cast<pow::Hash512*>(bytes.data()), items}, seed, stop);
            }
        });
    if (stop.stop_requested()) {
        return nullptr;
    }
    data->algorithm = order.algorithm;
    data->epoch = epoch;
    data->dataset = {{reinterpret_cast<const pow::Hash512*>(memory->bytes().data()), items},
                     pow::dataset_pages(epoch),
                     epoch.parents};
    data->table = pow::table_of(order.algorithm, data->dataset);
    data->dataset.first_items = data->table;
    data->prepare = {
        .dataset = std::uint64_t{epoch.parents} << 48 | std::uint64_t{epoch.seed_count} << 24 | epoch.number,
        .algorithm = std::string(pow::hash_function_of(order.algorithm)),
        .light_cache = std::move(memory),
        .pages = data->dataset.pages,
        .parents = epoch.parents,
        .known = known_answers(order, data->dataset)};
    return data;
}

}  // namespace adit::supervisor
