#include "probe.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace adit::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int attempts = 5;
constexpr std::uint64_t rounds_per_block = 1 << 20;
constexpr std::uint64_t reads_per_block = 1 << 16;

/// Calls a function once with each block's number.
class Launch final : public Task {
public:
    Launch(std::uint64_t blocks, std::function<void(std::uint64_t)> body)
        : blocks_(blocks), body_(std::move(body)) {}

    bool step() noexcept override {
        const std::uint64_t block = next_block_++;
        if (block < blocks_) {
            body_(block);
        }
        return block < blocks_;
    }

private:
    std::uint64_t blocks_;
    std::function<void(std::uint64_t)> body_;
    std::atomic<std::uint64_t> next_block_ = 0;
};

void launch(ThreadPool& pool, std::uint64_t blocks, std::function<void(std::uint64_t)> body) {
    Launch task(blocks, std::move(body));
    pool.add_search(task);
    pool.wait(task);
}

/// Times the quickest of several attempts, since other programs can only slow one down.
double least_seconds(const std::function<void()>& attempt) {
    auto least = Clock::duration::max();
    for (int i = 0; i < attempts; ++i) {
        const Clock::time_point start = Clock::now();
        attempt();
        least = std::min(least, Clock::now() - start);
    }
    return std::chrono::duration<double>(least).count();
}

/// Makes the compiler compute the value.
void keep(std::uint32_t value) {
    asm volatile("" : : "r"(value));
}

/// No address depends on an earlier read, so each is prefetched well ahead.
template <std::size_t ItemsPerRead>
void read_at_random(std::span<const Item> memory, std::uint64_t state) {
    const std::uint64_t places = memory.size() / ItemsPerRead;
    std::array<const Item*, group_size> requested;
    requested.fill(memory.data());
    std::uint32_t sum = 0;
    for (std::uint64_t read = 0; read < reads_per_block; ++read) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const auto place = static_cast<std::uint64_t>(static_cast<__uint128_t>(state) * places >> 64);
        const Item* const next = &memory[place * ItemsPerRead];
        const Item* const arrived = std::exchange(requested[read % requested.size()], next);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < ItemsPerRead; ++i) {
            sum += arrived[i].words[0];
            prefetch(next[i]);
        }
    }
    keep(sum);
}

}  // namespace

double measure_random_reads(ThreadPool& pool, std::span<Item> memory, std::uint32_t read_bytes) {
    // Untouched memory is all one page of zeros, which would stay in the cache.
    constexpr std::size_t items_per_block = (2 << 20) / sizeof(Item);
    launch(pool, (memory.size() + items_per_block - 1) / items_per_block, [&](std::uint64_t block) {
        const auto rest = memory.subspan(block * items_per_block);
        std::ranges::fill(rest.first(std::min(items_per_block, rest.size())), Item{{1}});
    });

    // A read of half an item costs a whole cache line.
    const auto read = read_bytes < sizeof(Page)    ? read_at_random<1>
                      : read_bytes == sizeof(Page) ? read_at_random<2>
                                                   : read_at_random<4>;
    const std::uint64_t blocks = 128 * pool.size();
    const double seconds =
        least_seconds([&] { launch(pool, blocks, [&](std::uint64_t block) { read(memory, block); }); });
    return static_cast<double>(blocks * reads_per_block) / seconds;
}

double measure_one_thread() {
    constexpr std::uint32_t steps = 1 << 24;
    return steps / least_seconds([] {
               std::uint32_t state = 1;
               for (std::uint32_t step = 0; step < steps; ++step) {
                   state = algorithms::fnv(state, step);
               }
               keep(state);
           });
}

double measure_whole_device(ThreadPool& pool, const Kernel& kernel) {
    constexpr std::uint64_t words = 2 * sizeof(Page) / sizeof(std::uint32_t);
    const std::uint32_t blocks = 4 * pool.size();
    return static_cast<double>(blocks * rounds_per_block * words) / measure_launch(pool, kernel, blocks);
}

double measure_launch(ThreadPool& pool, const Kernel& kernel, std::uint32_t blocks) {
    return least_seconds([&] {
        launch(pool, blocks, [&](std::uint64_t /*block*/) {
            std::array<Page, 2> state{};
            kernel.multiply_and_xor(state, rounds_per_block);
        });
    });
}

}  // namespace adit::cpu
