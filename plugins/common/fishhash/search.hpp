// FishHash's search on a GPU.
#pragma once

#include "common/device/family.hpp"

namespace adit::gpu::fishhash {

SearchFactory search_factory(const algorithms::HashFunction& function);

}  // namespace adit::gpu::fishhash
