#pragma once

#include "huge_page_memory.hpp"
#include "kernel.hpp"
#include "thread_pool.hpp"

#include <adit/plugin.hpp>

namespace adit::cpu {

/// A dataset that the thread pool fills in the background. It can be searched from the start.
class Dataset final : public sdk::Dataset, private Task {
public:
    /// unfilled_bytes is the device's count of memory that its datasets have yet to touch.
    Dataset(const adit_dataset_spec& spec, const Kernel& kernel, ThreadPool& pool,
            std::atomic<std::uint64_t>& unfilled_bytes);
    ~Dataset() override;

    /// Hashes up to group_size consecutive nonces. Any thread may call it.
    void hash_group(const algorithms::Attempt& first, std::span<HashOutput> results) const noexcept {
        kernel_.hash_group(view(), first, results);
    }

    const algorithms::HashFunction& function() const noexcept { return function_; }

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

private:
    DatasetView view() const noexcept;
    /// Fills one chunk.
    bool step() noexcept override;
    void count_filled(std::uint32_t pages);

    const adit_dataset_spec spec_;
    const algorithms::HashFunction& function_;
    const FamilyKernel kernel_;
    ThreadPool& pool_;
    std::atomic<std::uint64_t>& unfilled_bytes_;
    HugePageMemory memory_;
    std::span<Page> pages_;
    std::span<Item> light_cache_;  ///< This is a copy, since the host's is not in huge pages.
    std::vector<Page> table_;  ///< A copy of the first pages, for a function that reads them in every hash.
    std::vector<std::atomic<bool>> chunk_filled_;
    std::atomic<std::uint32_t> next_chunk_ = 0;
    std::atomic<std::uint32_t> filled_pages_ = 0;
    std::atomic<bool> abandoned_ = false;
    std::mutex progress_mutex_;
};

}  // namespace adit::cpu
