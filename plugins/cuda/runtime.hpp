// What CUDA adds to the runtime that it shares with HIP.
#pragma once

#include <algorithm>

#include "common/driver_runtime.hpp"
#include "common/kawpow_source.hpp"
#include "common/kernel_interface.hpp"
#include "cuda/driver.hpp"
#include "cuda/kernel_choice.hpp"

namespace adit::cuda {

class Runtime final : public gpu::DriverRuntime {
public:
    Runtime(const Driver& driver, int card, const adit_device_info& info)
        : DriverRuntime(driver.api(), traits_of(driver, card, info), driver.open_context(card)),
          driver_(driver),
          most_reserved_(driver.attribute(card, Attribute::most_persisting_l2_bytes)) {}

    // On an H100 this makes a dataset build 6% faster. Left in place, it would slow the search.
    std::shared_ptr<void> reserve_cache(std::uint64_t bytes) override {
        return most_reserved_ == 0 ? nullptr : driver_.reserve_l2(std::min(bytes, most_reserved_));
    }

    /// Any thread.
    gpu::kawpow::Loader compile_kawpow(const Image& skeleton, const gpu::kawpow::Program& program) const {
        const std::string ptx = gpu::kawpow::complete_ptx(skeleton.content, program);
        select_card();
        return skeleton.is_specific
                   ? kawpow_loader(driver_.compile(ptx, skeleton.capability), ADIT_KAWPOW_WIDE_THREADS)
                   : kawpow_loader(driver_.compile(ptx, std::nullopt), ADIT_KAWPOW_THREADS);
    }

private:
    static gpu::DeviceTraits traits_of(const Driver& driver, int card, const adit_device_info& info) {
        gpu::DeviceTraits traits = gpu::traits_of(info);
        traits.cache_bytes = driver.attribute(card, Attribute::l2_bytes);
        traits.suits_long_batches = driver.attribute(card, Attribute::kernel_time_limit) == 0;
        traits.driver_version = std::to_string(driver.cuda_version());
        return traits;
    }

    Driver driver_;
    std::uint64_t most_reserved_;
};

}  // namespace adit::cuda
