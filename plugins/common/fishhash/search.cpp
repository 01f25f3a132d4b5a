#include "common/fishhash/search.hpp"

#include <array>
#include <bit>

#include "algorithms/fishhash/fishhash.hpp"
#include "common/device/module_search.hpp"

namespace adit::gpu::fishhash {
namespace {

// The start of a header is the same for all nonces, so the host hashes it, with the kernels' own code.
u32 rotate_right32(u32 value, u32 places) {
    return std::rotr(value, static_cast<int>(places));
}

#define ADIT_FUNCTION inline
#define ADIT_UNROLL
#include "common/kernels/blake3.h"

using Block = std::array<u32, 16>;

class FishHashSearch final : public ModuleSearch {
public:
    FishHashSearch(const algorithms::HashFunction& function, const SearchSetup& setup)
        : ModuleSearch(function, setup, "fishhash") {}

    void complete_job(const adit_batch& batch, SearchJob& job, JobExtra& extra) const override {
        if (batch.long_header_bytes != hash_function.header_bytes()) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "a header of FishHash has 180 bytes");
        }
        std::array<Block, 2> start{};
        std::memcpy(start.data(), batch.long_header, sizeof start);
        Block chain{};
        blake3_begin(chain.data());
        blake3_compress(chain.data(), chain.data(), start[0].data(), sizeof(Block), ADIT_BLAKE3_FIRST_BLOCK);
        blake3_compress(chain.data(), chain.data(), start[1].data(), sizeof(Block), 0);
        std::memcpy(job.header, chain.data(), sizeof job.header);
        std::memcpy(extra.words, batch.long_header + sizeof start, sizeof extra.words);
    }
};

}  // namespace

SearchFactory search_factory(const algorithms::HashFunction& function) {
    if (dynamic_cast<const algorithms::FishHash*>(&function) == nullptr) {
        return {};
    }
    return
        [&function](const SearchSetup& setup) { return std::make_unique<FishHashSearch>(function, setup); };
}

}  // namespace adit::gpu::fishhash
