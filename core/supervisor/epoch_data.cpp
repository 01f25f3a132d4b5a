#include "supervisor/epoch_data.hpp"

#include "farm/random.hpp"
#include "pow/ethash.hpp"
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
worker::KnownAnswers known_answers(const pow::LightDataset& dataset) {
    std::mt19937 random(farm::random_seed());
    worker::KnownAnswers known{.items = known_items(dataset, random), .header = farm::random_header()};
    known.nonces = {(std::uint64_t{random() | 1} << 32) - known_hashes / 2, known_hashes};

    std::vector<std::uint64_t> tops;
    for (std::uint64_t i = 0; i < known_hashes; ++i) {
        adit_hit& hit = known.hits.emplace_back(adit_hit{.nonce = known.nonces.first + i});
        const pow::HashResult result = pow::ethash(dataset, known.header, hit.nonce);
        std::ranges::copy(result.mix_hash, hit.mix_hash);
        tops.push_back(pow::boundary_of(result.final_hash));
    }
    const auto highest = std::ranges::max_element(tops);
    known.boundary = *highest - 1;
    known.hits.erase(known.hits.begin() + (highest - tops.begin()));
    return known;
}

}  // namespace

std::shared_ptr<const EpochData> make_epoch_data(pow::Algorithm algorithm, const pow::Epoch& epoch,
                                                 const std::stop_token& stop) {
    const std::size_t items = pow::light_cache_items(epoch);
    bool whole = false;
    auto memory =
        worker::SharedMemory::create(items * sizeof(pow::Hash512), [&](std::span<std::uint8_t> bytes) {
            whole = pow::build_light_cache({reinterpret_cast<pow::Hash512*>(bytes.data()), items},
                                           pow::seed_of(epoch), stop);
        });
    if (!whole) {
        return nullptr;
    }
    const pow::LightDataset dataset{{reinterpret_cast<const pow::Hash512*>(memory->bytes().data()), items},
                                    pow::dataset_pages(epoch),
                                    epoch.parents};
    return std::make_shared<const EpochData>(
        EpochData{epoch,
                  dataset,
                  {.algorithm = std::string(pow::hash_function_of(algorithm)),
                   .light_cache = std::move(memory),
                   .pages = dataset.pages,
                   .parents = dataset.parents,
                   .known = known_answers(dataset)}});
}

}  // namespace adit::supervisor
