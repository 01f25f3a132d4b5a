#include "algorithms/epoch.hpp"

#include "algorithms/autolykos/table_size.hpp"
#include "algorithms/keccak.hpp"

#include <algorithm>

namespace adit::algorithms {
namespace {

constexpr std::uint64_t bytes_per_page = 128;

using Seeds = std::array<Hash256, 2 * max_epoch + 1>;

const Seeds& seeds() noexcept {
    static const Seeds table = [] {
        Seeds chain{};
        for (std::size_t i = 1; i < chain.size(); ++i) {
            chain[i] = keccak256(chain[i - 1]);
        }
        return chain;
    }();
    return table;
}

bool is_prime(std::uint32_t number) noexcept {
    for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

std::uint32_t largest_prime_up_to(std::uint32_t limit) noexcept {
    while (!is_prime(limit)) {
        --limit;
    }
    return limit;
}

std::uint32_t table_elements(const Epoch& epoch) noexcept {
    return autolykos_elements(epoch.growth.first_pages * elements_per_page, epoch.number);
}

std::uint32_t most_pages(const Epoch& epoch) noexcept {
    if (epoch.lasts_one_block) {
        return (table_elements(epoch) + elements_per_page - 1) / elements_per_page;
    }
    return epoch.growth.first_pages + epoch.growth.pages_per_epoch * epoch.number;
}

}  // namespace

std::optional<Epoch> epoch_of_block(const EpochRules& rules, std::uint64_t height) noexcept {
    if (rules.ends_fixed() && height >= rules.fixed_block) {
        height = rules.fixed_epoch * rules.blocks_per_seed;
    }
    const std::uint64_t seeds_per_epoch = height >= rules.fork_block ? 2 : 1;
    const std::uint64_t number = height / (rules.blocks_per_seed * seeds_per_epoch);
    if (number > (rules.lasts_one_block ? INT32_MAX : max_epoch)) {
        return std::nullopt;
    }
    Growth growth = rules.growth;
    if (height >= rules.fourfold_block) {
        growth.cache_items_per_epoch *= 4;
        growth.pages_per_epoch *= 4;
    }
    return Epoch{.number = static_cast<std::uint32_t>(number),
                 .seed_count = static_cast<std::uint32_t>(number * seeds_per_epoch),
                 .parents = rules.parents,
                 .growth = growth,
                 .first_seed = rules.first_seed,
                 .lasts_one_block = rules.lasts_one_block};
}

std::optional<Epoch> epoch_of_seed(const EpochRules& rules, const Hash256& seed) noexcept {
    const auto count = static_cast<std::size_t>(std::ranges::find(seeds(), seed) - seeds().begin());
    if (count == seeds().size()) {
        return std::nullopt;
    }
    const auto epoch = epoch_of_block(rules, count * rules.blocks_per_seed);
    return epoch && epoch->seed_count == count ? epoch : std::nullopt;
}

std::optional<Epoch> next_epoch(const EpochRules& rules, const Epoch& epoch) noexcept {
    // The chain passed through its fixed epoch once before, but no job comes from back then.
    if (rules.ends_fixed() && epoch.number == rules.fixed_epoch) {
        return std::nullopt;
    }
    const std::uint64_t first_block = epoch.seed_count * rules.blocks_per_seed;
    return epoch_of_block(rules,
                          first_block + rules.blocks_per_seed * (first_block >= rules.fork_block ? 2 : 1));
}

std::optional<Epoch> next_size(const EpochRules& rules, const Epoch& epoch) noexcept {
    if (!epoch.lasts_one_block) {
        return next_epoch(rules, epoch);
    }
    const auto block = next_autolykos_growth(epoch.number);
    return block ? epoch_of_block(rules, *block) : std::nullopt;
}

std::string epoch_text(const Epoch& epoch) {
    return (epoch.lasts_one_block ? "block " : "epoch ") + std::to_string(epoch.number);
}

Hash256 seed_of(const Epoch& epoch) noexcept {
    Hash256 seed = epoch.first_seed;
    for (std::uint32_t i = 0; i < epoch.seed_count && !epoch.lasts_one_block; ++i) {
        seed = keccak256(seed);
    }
    return seed;
}

std::uint32_t light_cache_items(const Epoch& epoch) noexcept {
    if (epoch.lasts_one_block) {
        return 0;
    }
    return largest_prime_up_to(epoch.growth.first_cache_items +
                               epoch.growth.cache_items_per_epoch * epoch.number);
}

std::uint32_t dataset_pages(const Epoch& epoch) noexcept {
    return epoch.lasts_one_block ? most_pages(epoch) : largest_prime_up_to(most_pages(epoch));
}

std::uint64_t dataset_bytes(const Epoch& epoch) noexcept {
    return dataset_pages(epoch) * bytes_per_page;
}

LightDataset light_dataset(const Epoch& epoch, std::span<const Hash512> light_cache) noexcept {
    LightDataset dataset{light_cache, dataset_pages(epoch), epoch.parents};
    if (epoch.lasts_one_block) {
        dataset.elements = table_elements(epoch);
        dataset.height = epoch.number;
    }
    return dataset;
}

bool dataset_exceeds(const Epoch& epoch, std::uint64_t bytes) noexcept {
    return most_pages(epoch) * bytes_per_page > bytes && dataset_bytes(epoch) > bytes;
}

}  // namespace adit::algorithms
