// What CUDA adds to the runtime that it shares with HIP.
#pragma once

#include <algorithm>
#include <string>

#include "common/driver_runtime.hpp"
#include "cuda/driver.hpp"

namespace adit::cuda {

class Runtime final : public gpu::DriverRuntime {
public:
    Runtime(const Driver& driver, int card, const std::string& name)
        : DriverRuntime(
              driver.api(),
              {.name = name,
               .compute_units = static_cast<std::uint32_t>(driver.attribute(card, Attribute::compute_units)),
               .cache_bytes = static_cast<std::uint64_t>(driver.attribute(card, Attribute::l2_bytes))},
              driver.open_context(card)),
          driver_(driver),
          most_reserved_(driver.attribute(card, Attribute::most_persisting_l2_bytes)) {}

    // On an H100 this makes a dataset build 6% faster. Left in place, it would slow the search.
    std::shared_ptr<void> reserve_cache(std::uint64_t bytes) override {
        return most_reserved_ == 0 ? nullptr : driver_.reserve_l2(std::min(bytes, most_reserved_));
    }

private:
    Driver driver_;
    std::uint64_t most_reserved_;
};

}  // namespace adit::cuda
