#pragma once

#include "crew.hpp"
#include "kernel.hpp"
#include "search.hpp"

#include <adit/plugin.hpp>

#include <list>

namespace adit::cpu {

class Device final : public sdk::ProbedDevice {
public:
    Device(const Kernel& kernel, std::uint32_t threads) : kernel_(kernel), crew_(threads) {}

    adit_device_limits limits() const override;
    std::unique_ptr<sdk::Dataset> prepare(const adit_dataset_spec& spec) override;
    void submit(const adit_batch& batch, sdk::Dataset& dataset) override;
    bool collect(adit_batch_result& result) override;
    void cancel(std::uint64_t generation) noexcept override;

    double random_reads_per_second(std::uint64_t span_bytes, std::uint32_t read_bytes) override;
    IntegerSpeed integer_speed() override;
    double launch_seconds(std::uint32_t blocks) override;

private:
    const Kernel& kernel_;
    std::atomic<std::uint64_t> live_generation_ = 0;
    std::atomic<std::uint64_t> unfilled_bytes_ = 0;
    std::list<Search> pending_;
    Crew crew_;
};

}  // namespace adit::cpu
