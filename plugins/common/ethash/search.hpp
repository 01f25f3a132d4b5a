// Ethash's search, whose kernels are loaded when the card is opened.
#pragma once

#include "algorithms/hash_function.hpp"
#include "common/device/family.hpp"

namespace adit::gpu::ethash {

/// The factory is empty unless the function is Ethash. It throws ADIT_INVALID_ARGUMENT if the loaded kernels
/// lack an entry point that the options need.
SearchFactory search_factory(const algorithms::HashFunction& function);

}  // namespace adit::gpu::ethash
