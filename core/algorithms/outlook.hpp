// Looks ahead along a chain: how high it is on a date, and when its dataset outgrows a size.
#pragma once

#include "algorithms/epoch.hpp"

#include <chrono>
#include <string_view>

namespace adit::algorithms {

/// One coin's chain. Its pace and one block whose date is known give its height on any date, to within days.
struct Blockchain {
    std::string_view coin;  ///< Its ticker, such as "ETC".
    std::string_view name;
    std::chrono::duration<double> block_time;
    std::uint64_t known_block = 0;
    std::chrono::sys_days known_date;

    std::uint64_t block_on(std::chrono::sys_days date) const noexcept;
    std::chrono::sys_days date_of(std::uint64_t block) const noexcept;
};

/// Returns the first block from this one on whose dataset is larger than so many bytes, or nothing if no
/// dataset up to max_epoch is.
std::optional<std::uint64_t> first_block_beyond(const EpochRules& rules, std::uint64_t block,
                                                std::uint64_t bytes) noexcept;

/// Returns a job's height. Many pools send none or a dummy, and the middle of the epoch then stands for it.
std::uint64_t likely_block(const EpochRules& rules, const Epoch& epoch, std::uint64_t height) noexcept;

}  // namespace adit::algorithms
