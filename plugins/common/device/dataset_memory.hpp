// Where a dataset's pages go. A card that is a little too small holds the first ones.
#pragma once

#include <vector>

#include "algorithms/hash_function.hpp"
#include "common/device/paged_memory.hpp"

namespace adit::gpu {

struct DatasetMemory {
    PagedMemory held;
    Buffer missing;  ///< The other pages, in the host's memory, if a search may fetch them.
    std::vector<u32> on_missing{ADIT_NONE_MISSING};  ///< What a search may do about them.
    double kept_rate = 1;
};

struct DatasetRequest {
    u32 pages;
    u32 least_chunks;
    u32 least_chunk_pages;  ///< It comes before least_chunks.
    const algorithms::HashFunction* hash_function;
};

/// Throws ADIT_OUT_OF_MEMORY if the card has no room. Batches may be pending.
PagedMemory allocate_pages(CardMemory& card, const DatasetRequest& request);

/// Does the same with no batch pending, and makes sure that the driver keeps its reserve.
DatasetMemory allocate_whole(CardMemory& card, const DatasetRequest& request);

/// Holds as many pages as fit. `pinned` is what the user wants done about the rest, or ADIT_NONE_MISSING.
/// Throws ADIT_OUT_OF_MEMORY if the card would keep less than least_rate of its hashrate.
DatasetMemory allocate_part(Runtime& runtime, CardMemory& card, const DatasetRequest& request, u32 pinned,
                            double least_rate);

}  // namespace adit::gpu
