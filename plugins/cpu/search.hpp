#pragma once

#include "crew.hpp"
#include "dataset.hpp"
#include "kernel.hpp"

namespace adit::cpu {

/// A submitted batch. Each step hashes one group of its nonces.
class Search final : public Job {
public:
    Search(const adit_batch& batch, const Dataset& dataset, const Kernel& kernel,
           const std::atomic<std::uint64_t>& live_generation);

    bool step() noexcept override;

    /// Call it once the job has ended. Returns false if the batch was cut short.
    bool report(adit_batch_result& result) const;

private:
    const adit_batch batch_;
    const Dataset& dataset_;
    const Kernel& kernel_;
    const std::atomic<std::uint64_t>& live_generation_;
    std::atomic<std::uint32_t> claimed_ = 0;  ///< nonces; a thread that claims some hashes them all
    std::atomic<std::uint32_t> found_ = 0;
    std::array<adit_hit, ADIT_MAX_HITS> hits_{};
};

}  // namespace adit::cpu
