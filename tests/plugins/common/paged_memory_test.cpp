#include "algorithms/ethash/ethash.hpp"
#include "common/device/dataset_memory.hpp"

#include <gtest/gtest.h>

#include <adit/plugin.hpp>
#include <random>

namespace adit::gpu {
namespace {

constexpr u64 gibibyte = u64{1} << 30;

// Hands out buffers that only remember their size.
class Allocator final : public Runtime {
public:
    const DeviceTraits& traits() const override { return limits; }
    std::uint64_t free_bytes() override { return free - granted; }
    Buffer allocate(std::uint64_t bytes) override {
        if (bytes > grantable - granted) {
            return nullptr;
        }
        granted += bytes;
        return {new u64(bytes), [this](const u64* size) {
                    granted -= *size;
                    delete size;
                }};
    }
    Buffer allocate_in_host(std::uint64_t) override { return nullptr; }
    std::shared_ptr<void> allocate_staging(std::size_t) override { return nullptr; }
    Kernel find_kernel(const std::string&) override { return nullptr; }
    void write(unsigned, const Buffer&, std::uint64_t, std::span<const std::byte>) override {}
    void read(unsigned, const Buffer&, std::uint64_t, std::span<std::byte>) override {}
    void launch(unsigned, Kernel, std::uint32_t, std::uint32_t, std::span<const Argument>) override {}
    bool is_idle(unsigned) override { return true; }
    void wait(unsigned) override {}
    void signal(const Buffer&, const std::uint32_t*) noexcept override {}

    DeviceTraits limits{.name = "RX 580", .memory_bytes = 8 * gibibyte};
    u64 free = 8 * gibibyte;
    u64 grantable = UINT64_MAX;  ///< What the driver really gives, whatever it says is free.
    u64 granted = 0;
    CardMemory memory{*this};
};

std::string refusal(Allocator& card, u64 bytes, u64 limit_bytes = UINT64_MAX) {
    try {
        CardMemory card_memory(card, limit_bytes);
        const PagedMemory memory(card_memory, bytes / page_bytes, 1);
    } catch (const sdk::Error& error) {
        EXPECT_EQ(error.status(), ADIT_OUT_OF_MEMORY);
        return error.what();
    }
    return "no refusal";
}

TEST(PagedMemory, SplitsOnlyWhatOneBufferCannotHold) {
    Allocator card;
    card.limits.max_buffer_bytes = 4 * gibibyte;
    EXPECT_EQ(PagedMemory(card.memory, 4 * gibibyte / page_bytes, 1).chunks().size(), 1U);
    EXPECT_EQ(PagedMemory(card.memory, 4 * gibibyte / page_bytes + 1, 1).chunks().size(), 2U);
    EXPECT_EQ(PagedMemory(card.memory, 1001, 3).chunks().size(), 3U);
}

TEST(PagedMemory, ChunksHoldEveryPageOnceWithinTheLimit) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 5000; ++trial) {
        const u64 pages = 1 + random() % ((u64{2} << random() % 31) - 1);
        const u32 least_chunks = 1 + random() % ADIT_MAX_CHUNKS;
        Allocator card;
        card.free = UINT64_MAX;
        card.limits.max_buffer_bytes = 512 + pages * page_bytes / (1 + random() % ADIT_MAX_CHUNKS);
        SCOPED_TRACE(testing::Message() << pages << " pages, " << least_chunks << " chunks");

        const PagedMemory memory(card.memory, pages, least_chunks);
        const std::vector<void*> arguments = memory.chunk_arguments();
        ASSERT_EQ(arguments.size(), ADIT_MAX_CHUNKS);
        ASSERT_TRUE(memory.chunks().size() >= least_chunks || pages < 2 * least_chunks * least_chunks);
        u64 covered = 0;
        for (const Chunk& chunk : memory.chunks()) {
            ASSERT_EQ(chunk.first_page, covered);
            ASSERT_EQ(chunk.first_page % memory.chunk_pages(), 0U);
            ASSERT_EQ(chunk.first_page % 2, 0U);
            ASSERT_EQ(*static_cast<u64*>(arguments[covered / memory.chunk_pages()]),
                      chunk.pages * page_bytes);
            covered += chunk.pages;
        }
        ASSERT_EQ(covered, pages);
    }
}

TEST(PagedMemory, SaysWhatIsNeededAndWhatIsFree) {
    Allocator card;
    EXPECT_EQ(refusal(card, 8 * gibibyte + page_bytes),
              "it needs 8193 MiB, and RX 580 has 8188 MiB free of its 8192 MiB");
    EXPECT_EQ(refusal(card, 2 * gibibyte, gibibyte),
              "it needs 2048 MiB, and RX 580 has 1023 MiB free of the 1024 MiB that memory_limit_mib allows");

    card.limits.max_buffer_bytes = gibibyte / 4;
    EXPECT_TRUE(refusal(card, 5 * gibibyte).ends_with(", but one buffer holds at most 256 MiB"));

    card.grantable = 0;
    EXPECT_TRUE(refusal(card, gibibyte).ends_with(", but the driver refuses that much"));
}

constexpr u64 mebibyte = 1 << 20;

DatasetMemory part_of(Allocator& card, u64 dataset_mib) {
    const algorithms::Ethash ethash;
    const DatasetRequest request{static_cast<u32>(dataset_mib * mebibyte / page_bytes), 1, 1, &ethash};
    return allocate_part(card, card.memory, request, ADIT_SKIP_MISSING, 0.25);
}

TEST(PartialDataset, TakesAllButTheDriversReserveAlsoWhereTheDriverOverstatesWhatIsFree) {
    for (const u64 real_mib : {8192, 6000, 5990}) {
        Allocator card;
        card.grantable = real_mib * mebibyte;
        const u64 dataset_mib = real_mib * 101 / 100;
        const DatasetMemory memory = part_of(card, dataset_mib);
        const u64 held = memory.held.pages() * page_bytes;
        EXPECT_LE(held, (real_mib - 2) * mebibyte);
        EXPECT_GE(held, (real_mib - 4) * mebibyte);
        EXPECT_EQ(card.memory.room(), held);
        EXPECT_NEAR(memory.kept_rate, 0.63, 0.02);
        card.grantable = UINT64_MAX;
        EXPECT_EQ(card.memory.room(), 8188 * mebibyte);
    }
}

TEST(PartialDataset, IsWholeIfItFitsAndRefusedBelowAQuarterOfTheRate) {
    Allocator card;
    EXPECT_EQ(part_of(card, 8188).on_missing, std::vector<u32>{ADIT_NONE_MISSING});
    EXPECT_EQ(part_of(card, 8400).on_missing, std::vector<u32>{ADIT_SKIP_MISSING});
    EXPECT_THROW(part_of(card, 8450), sdk::Error);
    EXPECT_THROW(part_of(card, 20000), sdk::Error);
    EXPECT_EQ(card.granted, 0U);
}

}  // namespace
}  // namespace adit::gpu
