// Autolykos2's table and search on a GPU.
#pragma once

#include "common/device/family.hpp"

namespace adit::gpu::autolykos {

SearchFactory search_factory(const algorithms::HashFunction& function);

}  // namespace adit::gpu::autolykos
