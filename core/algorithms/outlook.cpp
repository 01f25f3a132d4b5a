#include "algorithms/outlook.hpp"

#include <algorithm>

namespace adit::algorithms {
namespace {

std::uint64_t first_block_of(const EpochRules& rules, const Epoch& epoch) noexcept {
    return epoch.seed_count * rules.blocks_per_seed;
}

}  // namespace

std::uint64_t Blockchain::block_on(std::chrono::sys_days date) const noexcept {
    return static_cast<std::uint64_t>(
        std::max(0.0, static_cast<double>(known_block) + (date - known_date) / block_time));
}

std::chrono::sys_days Blockchain::date_of(std::uint64_t block) const noexcept {
    const double blocks = static_cast<double>(block) - static_cast<double>(known_block);
    return known_date + std::chrono::floor<std::chrono::days>(blocks * block_time);
}

std::optional<std::uint64_t> first_block_beyond(const EpochRules& rules, std::uint64_t block,
                                                std::uint64_t bytes) noexcept {
    for (auto epoch = epoch_of_block(rules, block); epoch; epoch = next_size(rules, *epoch)) {
        if (dataset_exceeds(*epoch, bytes)) {
            return std::max(block, first_block_of(rules, *epoch));
        }
    }
    return std::nullopt;
}

std::uint64_t likely_block(const EpochRules& rules, const Epoch& epoch, std::uint64_t height) noexcept {
    if (epoch_of_block(rules, height) == epoch) {
        return height;
    }
    const auto next = next_epoch(rules, epoch);
    return (first_block_of(rules, epoch) + first_block_of(rules, next.value_or(epoch))) / 2;
}

}  // namespace adit::algorithms
