#include "mining/host_dataset.hpp"

#include "algorithms/hash_function.hpp"
#include "algorithms/target.hpp"
#include "base/log.hpp"
#include "base/random.hpp"
#include "os/paths.hpp"

#include <algorithm>
#include <random>

namespace adit::mining {
namespace {

constexpr std::uint32_t items_at_each_end = 4;
constexpr std::uint32_t random_items = 248;
// The search waits while each item is read back, and a table is checked with every block.
constexpr std::uint32_t random_items_of_a_table = 32;
constexpr std::uint64_t known_hashes = 4;

std::vector<worker::KnownItem> known_items(const DatasetOrder& order, const algorithms::LightDataset& dataset,
                                           std::mt19937& random) {
    std::vector<worker::KnownItem> items;
    const auto add = [&](std::uint32_t index) {
        items.push_back({index, order.algorithm.hash_function().item(dataset, index)});
    };
    const std::uint32_t last = dataset.pages * 2 - 1;
    for (std::uint32_t i = 0; i < items_at_each_end; ++i) {
        add(i);
        add(last - i);
    }
    for (std::uint32_t i = 0; i < (order.epoch.lasts_one_block ? random_items_of_a_table : random_items);
         ++i) {
        add(std::uniform_int_distribution<std::uint32_t>(0, last)(random));
    }
    return items;
}

/// Hashes a few nonces across a 32-bit carry, under a boundary that all but one of them meet.
worker::KnownAnswers known_answers(const DatasetOrder& order, const algorithms::LightDataset& dataset) {
    std::mt19937 random(random_seed());
    const algorithms::Work work =
        algorithms::random_work(order.algorithm.hash_function(), order.epoch, order.height);
    worker::KnownAnswers known{.items = known_items(order, dataset, random),
                               .header = work.header,
                               .height = work.height,
                               .long_header = work.long_header};
    known.nonces = {(std::uint64_t{random() | 1} << 32) - known_hashes / 2, known_hashes};

    std::vector<algorithms::Attempt> attempts;
    attempts.reserve(known_hashes);
    for (std::uint64_t i = 0; i < known_hashes; ++i) {
        attempts.push_back(work.attempt(known.nonces.first + i));
    }
    std::vector<std::uint64_t> tops;
    for (const algorithms::HashResult& result :
         order.algorithm.hash_function().hash_many(dataset, attempts)) {
        known.hits.push_back({.nonce = known.nonces.first + tops.size()});
        std::ranges::copy(result.mix_hash, known.hits.back().mix_hash);
        tops.push_back(algorithms::boundary_of(result.final_hash));
    }
    const auto highest = std::ranges::max_element(tops);
    known.boundary = *highest - 1;
    known.hits.erase(known.hits.begin() + (highest - tops.begin()));
    return known;
}

/// The seed and the size decide a light cache. Datasets that differ only in their parents or pages share one.
std::string light_cache_key(const algorithms::Epoch& epoch) {
    return fmt::format("light cache of {} items from seed {}\n", algorithms::light_cache_items(epoch),
                       to_hex(algorithms::seed_of(epoch)));
}

bool load_light_cache(const os::DiskCache& disk, const algorithms::Epoch& epoch,
                      std::span<std::uint8_t> bytes) {
    const std::string key = light_cache_key(epoch);
    const auto lookup = disk.load_into(key, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
    if (lookup == os::DiskCache::Lookup::damaged) {
        log::warning("{} is damaged, so that light cache is built again", disk.path_of(key).string());
    }
    return lookup == os::DiskCache::Lookup::found;
}

/// Workers know a dataset by this number. A plugin builds it for one hash function, so that is part of it.
std::uint64_t id_of(const HostDataset& data) {
    const std::string source =
        data.epoch.lasts_one_block ? epoch_text(data.epoch) + '\n' : light_cache_key(data.epoch);
    return std::hash<std::string>()(fmt::format("{}{} pages of {} parents for {}", source, data.dataset.pages,
                                                data.epoch.parents, data.hash_function.name()));
}

}  // namespace

os::DiskCache light_cache_store(std::uint64_t max_bytes) {
    return {os::cache_folder(), "light", max_bytes};
}

Hash256 HostDataset::final_hash(const algorithms::Work& work, const adit_hit& hit) const {
    return hash_function.final_hash(work.attempt(hit.nonce), std::to_array(hit.mix_hash));
}

std::vector<bool> HostDataset::are_right(std::span<const Hit> hits) const {
    std::vector<bool> verdicts(hits.size());
    const auto compare = [&](std::size_t index, const algorithms::HashResult& truth) {
        verdicts[index] = truth.mix_hash == std::to_array(hits[index].hit.mix_hash);
    };
    // Hits without a hint go together, so that they wait for memory side by side.
    std::vector<std::size_t> unhinted;
    std::vector<algorithms::Attempt> attempts;
    for (std::size_t index = 0; index < hits.size(); ++index) {
        const Hit& one = hits[index];
        const algorithms::Attempt attempt = one.work->attempt(one.hit.nonce);
        if (one.hint != nullptr) {
            algorithms::Reads hint = *one.hint;
            compare(index, hash_function.hash_with_hint(dataset, attempt, hint));
        } else {
            unhinted.push_back(index);
            attempts.push_back(attempt);
        }
    }
    auto index = unhinted.begin();
    for (const algorithms::HashResult& truth : hash_function.hash_many(dataset, attempts)) {
        compare(*index++, truth);
    }
    return verdicts;
}

void HostDataset::save_light_cache(const os::DiskCache& disk, const std::stop_token& stop) const {
    if (!has_built_light_cache) {
        return;
    }
    const std::string key = light_cache_key(epoch);
    const auto bytes = prepare.light_cache->bytes();
    const std::string failure =
        disk.store(key, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, stop);
    if (!failure.empty()) {
        log::info("the light cache is not kept in {}: {}", disk.path_of(key).parent_path().string(), failure);
    }
}

std::shared_ptr<const HostDataset> make_host_dataset(const DatasetOrder& order, const os::DiskCache& disk,
                                                     const std::stop_token& stop) {
    const algorithms::Epoch& epoch = order.epoch;
    const std::size_t items = algorithms::light_cache_items(epoch);
    auto data = std::make_shared<HostDataset>(order);
    const auto load_or_build = [&](std::span<std::uint8_t> bytes) {
        data->has_built_light_cache =
            !load_light_cache(disk, epoch, bytes) &&
            algorithms::build_light_cache({reinterpret_cast<Hash512*>(bytes.data()), items},
                                          algorithms::seed_of(epoch), stop);
    };
    auto memory = order.light_cache || items == 0
                      ? order.light_cache
                      : os::SharedMemory::create(items * sizeof(Hash512), load_or_build);
    if (stop.stop_requested()) {
        return nullptr;
    }
    data->dataset = algorithms::light_dataset(
        epoch, {memory ? reinterpret_cast<const Hash512*>(memory->bytes().data()) : nullptr, items});
    data->table = order.algorithm.hash_function().table_of(data->dataset);
    data->dataset.first_items = data->table;
    data->prepare = {.dataset = id_of(*data),
                     .algorithm = std::string(order.algorithm.hash_function().name()),
                     .light_cache = std::move(memory),
                     .pages = data->dataset.pages,
                     .parents = epoch.parents,
                     .known = known_answers(order, data->dataset),
                     .elements = data->dataset.elements,
                     .height = data->dataset.height};
    return data;
}

}  // namespace adit::mining
