#include "common/device/dataset_memory.hpp"

#include <adit/plugin.hpp>
#include <algorithm>
#include <cmath>
#include <optional>

#include "algorithms/partial.hpp"
#include "common/device/probe.hpp"
#include "os/computer.hpp"

namespace adit::gpu {
namespace {

// This many hold ProgPoW's table, and the pages that abandoned hashes read.
constexpr u32 least_held_pages = 128;
static_assert(least_held_pages >= ADIT_STAND_IN_PAGES);

// A driver allocates in blocks of 2 MiB.
constexpr u32 block_pages = (2 << 20) / page_bytes;

// Each of twelve cards may want as much, and the host cannot page it out.
constexpr double most_of_free_host_memory = 0.2;

std::optional<PagedMemory> try_allocate(CardMemory& card, DatasetRequest request, u32 pages) {
    request.pages = pages;
    try {
        return allocate_whole(card, request).held;
    } catch (const sdk::Error& error) {
        if (error.status() != ADIT_OUT_OF_MEMORY) {
            throw;
        }
        return std::nullopt;
    }
}

// Drivers give less than they say is free, and some cannot say. So this tries, and halves the interval. Pages
// come in pairs, as ProgPoW reads them.
std::optional<PagedMemory> allocate_most(CardMemory& card, const DatasetRequest& request, u32 least,
                                         u32 most) {
    if (auto memory = try_allocate(card, request, most)) {
        return memory;
    }
    if (!try_allocate(card, request, least)) {
        return std::nullopt;
    }
    while (most - least > block_pages) {
        const u32 middle = least + (most - least) / 4 * 2;
        (try_allocate(card, request, middle) ? least : most) = middle;
    }
    return try_allocate(card, request, least);
}

// Reads of single pages get about half of the bus's rate.
double rate_by_fetching(Runtime& runtime, const PagedMemory& held, double missing_fraction) {
    const double card_bytes_per_second = time_random_reads(runtime, held, page_bytes, 0.005) * page_bytes;
    return std::min(1.0, time_bus(runtime, held) / 2 / (missing_fraction * card_bytes_per_second));
}

}  // namespace

DatasetMemory allocate_whole(CardMemory& card, const DatasetRequest& request) {
    DatasetMemory memory{allocate_pages(card, request)};
    if (!card.leaves_reserve()) {
        card.refuse(request.pages * page_bytes, ", but that would leave the driver nothing");
    }
    return memory;
}

PagedMemory allocate_pages(CardMemory& card, const DatasetRequest& request) {
    return {card, request.pages, std::min(request.least_chunks, request.pages / request.least_chunk_pages)};
}

DatasetMemory allocate_part(Runtime& runtime, CardMemory& card, const DatasetRequest& request, u32 pinned,
                            double least_rate) {
    card.note_overstatement(0);
    const u64 bytes = request.pages * page_bytes;
    const u64 free_pages = std::min(card.free_bytes(), card.room()) / page_bytes;
    const u32 most = free_pages >= request.pages ? request.pages : free_pages / 2 * 2;
    const u32 least = std::max(
        least_held_pages, 2 * static_cast<u32>(request.pages * (1 - algorithms::most_fetched_fraction) / 2));
    std::optional<PagedMemory> held =
        least <= most ? allocate_most(card, request, least, most) : std::nullopt;
    if (!held) {
        card.refuse(bytes, least <= most ? ", but the driver refuses that much" : "");
    }
    card.note_overstatement(held->pages() < most ? card.free_bytes() : 0);
    if (held->pages() == request.pages) {
        return {std::move(*held)};
    }

    const u64 missing_bytes = bytes - held->pages() * page_bytes;
    const double fraction = static_cast<double>(missing_bytes) / static_cast<double>(bytes);
    const double by_skipping =
        pinned == ADIT_FETCH_MISSING ? 0 : request.hash_function->rate_by_skipping(fraction);
    const bool host_has_room = static_cast<double>(missing_bytes) <=
                               most_of_free_host_memory * static_cast<double>(os::available_memory());
    const double by_fetching =
        pinned == ADIT_SKIP_MISSING || !host_has_room ? 0 : rate_by_fetching(runtime, *held, fraction);

    // The estimates only spare a riser's host its memory. Where both ways may win, the tuner times them.
    const bool fetches = by_fetching > 0 && by_fetching >= std::max(least_rate, by_skipping / 2);
    Buffer missing = fetches ? runtime.allocate_in_host(missing_bytes) : nullptr;
    std::vector<u32> ways;
    if (by_skipping > 0 && by_skipping >= least_rate) {
        ways.push_back(ADIT_SKIP_MISSING);
    }
    if (missing) {
        ways.push_back(ADIT_FETCH_MISSING);
    }
    if (ways.empty()) {
        held.reset();
        card.refuse(bytes, ", which would keep less than " + std::to_string(std::lround(100 * least_rate)) +
                               "% of its hashrate");
    }
    const double kept_rate = std::max(by_skipping, missing ? by_fetching : 0);
    return {std::move(*held), std::move(missing), std::move(ways), kept_rate};
}

}  // namespace adit::gpu
