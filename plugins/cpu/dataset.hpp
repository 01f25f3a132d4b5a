#pragma once

#include "crew.hpp"
#include "huge_memory.hpp"
#include "kernel.hpp"

#include <adit/plugin.hpp>

namespace adit::cpu {

/// A dataset that the crew fills in the background. It can be searched from the start.
class Dataset final : public sdk::Dataset, private Job {
public:
    /// unfilled_bytes is the device's count of memory that its datasets have yet to touch.
    Dataset(const adit_dataset_spec& spec, const Kernel& kernel, Crew& crew,
            std::atomic<std::uint64_t>& unfilled_bytes);
    ~Dataset() override;

    DatasetView view() const noexcept;
    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

private:
    bool step() noexcept override;
    void count_filled(std::uint32_t pages);

    const adit_dataset_spec spec_;
    const Kernel& kernel_;
    Crew& crew_;
    std::atomic<std::uint64_t>& unfilled_bytes_;
    HugeMemory memory_;
    std::span<Page> pages_;
    std::span<Item> light_cache_;     ///< a copy, since the host's is not in huge pages
    std::vector<Page> kawpow_table_;  ///< a copy of the first pages, which hashes need from the start
    std::vector<std::atomic<bool>> chunk_filled_;
    std::atomic<std::uint32_t> next_chunk_ = 0;
    std::atomic<std::uint32_t> filled_pages_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex progress_mutex_;
};

}  // namespace adit::cpu
