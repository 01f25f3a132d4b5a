#include "common/progpow/shape.hpp"

#include <algorithm>

#include "common/device/options.hpp"

namespace adit::gpu::progpow {
namespace {

constexpr u32 kibibyte = 1 << 10;
constexpr u32 most_copies = 8;

// Cards round a block's local memory up, and NVIDIA's add some of their own.
constexpr u32 block_overhead_bytes = kibibyte;

// A thread of one lane needs 64 registers, and both vendors' units have 65,536.
constexpr u32 one_lane_unit_threads = 1024;

u32 bytes_of(const Shape& shape, const ShapeLimits& limits) {
    return shape.local_bytes() + shape.block_threads * limits.exchange_bytes;
}

bool fits_a_block(const Shape& shape, const ShapeLimits& limits) {
    return shape.block_threads <= limits.block_threads && bytes_of(shape, limits) <= limits.block_bytes &&
           (shape.lanes == 2 || limits.allows_one_lane);
}

u32 blocks_by_registers(const Shape& shape, const ShapeLimits& limits) {
    return std::max(1U,
                    (shape.lanes == 2 ? limits.unit_threads : one_lane_unit_threads) / shape.block_threads);
}

u32 blocks_by_memory(const Shape& shape, const ShapeLimits& limits) {
    return fits_a_block(shape, limits) ? limits.unit_bytes / (bytes_of(shape, limits) + block_overhead_bytes)
                                       : 0;
}

bool fills_a_unit(const Shape& shape, const ShapeLimits& limits) {
    return blocks_by_memory(shape, limits) >= blocks_by_registers(shape, limits);
}

Shape with_most_copies(Shape shape, const ShapeLimits& limits) {
    shape.table_copies = most_copies;
    while (shape.table_copies > 1 && !fills_a_unit(shape, limits)) {
        shape.table_copies /= 2;
    }
    return shape;
}

// Smaller blocks wait less for their slowest thread, and one large block has room for more copies.
std::vector<Shape> candidates(const ShapeLimits& limits) {
    const Shape half{std::min(limits.unit_threads / 2, limits.block_threads)};
    const Shape whole{std::min(limits.unit_threads, limits.block_threads)};
    Shape one_lane{.block_threads = std::min(one_lane_unit_threads / 2, limits.block_threads), .lanes = 1};
    if (!fills_a_unit(one_lane, limits)) {
        one_lane.block_threads = std::min(one_lane_unit_threads, limits.block_threads);
    }
    return {half, with_most_copies(half, limits), with_most_copies(whole, limits), one_lane};
}

}  // namespace

// From the table of compute capabilities in NVIDIA's programming guide. Where a generation's cards differ,
// this has the least.
ShapeLimits nvidia_limits(int capability) {
    const auto limits = [](u32 block_kib, u32 unit_kib) {
        return ShapeLimits{ADIT_PROGPOW_MOST_THREADS, block_kib * kibibyte, unit_kib * kibibyte, 640};
    };
    switch (capability) {
        case 52:
        case 61:
            return limits(48, 96);
        case 70:
        case 72:
            return limits(96, 96);
        case 75:
            return limits(64, 64);
        case 80:
        case 87:
            return limits(163, 164);
        case 90:
        case 100:
        case 103:
            return limits(227, 228);
        default:
            return capability < 50 ? limits(48, 48) : capability < 70 ? limits(48, 64) : limits(99, 100);
    }
}

// Two lanes of 16 registers need about as many as one of 32, so more threads and their reads fit a unit.
ShapeLimits limits_for(u32 lane_registers, const ShapeLimits& limits) {
    ShapeLimits roomier = limits;
    roomier.unit_threads = one_lane_unit_threads;
    Shape safest = candidates(roomier).front();
    safest.parks_seeds = true;  // Otherwise they would spill.
    return lane_registers <= 16 && fills_a_unit(safest, roomier) ? roomier : limits;
}

u32 Shape::local_bytes() const {
    const u32 parked_words = (parks_seeds ? 16 : 8) * (block_threads + 1);
    return ADIT_PROGPOW_OTHER_BYTES + sizeof(u32) * (ADIT_PROGPOW_TABLE_WORDS * table_copies + parked_words);
}

std::string Shape::name() const {
    return block_size_option.name + ('=' + std::to_string(block_threads)) + ' ' + tables_option.name + '=' +
           std::to_string(table_copies) + ' ' + lanes_option.name + '=' + std::to_string(lanes);
}

std::vector<Shape> shapes_for(const ShapeLimits& limits, const sdk::Options& options) {
    std::vector<Shape> shapes;
    std::string refused;
    for (Shape shape : candidates(limits)) {
        shape.block_threads = static_cast<u32>(options.integer(block_size_option.name, shape.block_threads));
        shape.table_copies = static_cast<u32>(options.integer(tables_option.name, shape.table_copies));
        shape.lanes = bounded_integer(options, lanes_option, shape.lanes);
        shape.blocks = std::clamp(blocks_by_memory(shape, limits), 1U, blocks_by_registers(shape, limits));
        Shape parking = shape;
        parking.parks_seeds = true;
        shape.parks_seeds = blocks_by_memory(parking, limits) >= shape.blocks;
        if (!fits_a_block(shape, limits)) {
            refused = refused.empty() ? shape.name() : refused;
        } else if (std::ranges::count(shapes, shape) == 0) {
            shapes.push_back(shape);
        }
    }
    if (shapes.empty()) {
        const bool is_pinned = !(options.text(block_size_option.name) + options.text(tables_option.name) +
                                 options.text(lanes_option.name))
                                    .empty();
        throw sdk::Error(is_pinned ? ADIT_INVALID_ARGUMENT : ADIT_UNSUPPORTED,
                         refused + " does not fit this card, whose blocks have " +
                             std::to_string(limits.block_threads) + " threads and " +
                             std::to_string(limits.block_bytes / kibibyte) + " KiB of local memory at most" +
                             (limits.allows_one_lane ? "" : ", and 2 lanes a thread"));
    }
    return shapes;
}

}  // namespace adit::gpu::progpow
