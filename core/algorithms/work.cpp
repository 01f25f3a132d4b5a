#include "algorithms/work.hpp"

#include "algorithms/keccak.hpp"
#include "base/random.hpp"

#include <algorithm>
#include <random>

namespace adit::algorithms {

void Work::set_long_header(std::span<const std::uint8_t> bytes) {
    long_header.assign(bytes.begin(), bytes.end());
    std::fill_n(long_header.rbegin(), std::min(long_header.size(), sizeof(std::uint64_t)), 0);
    header = keccak256(long_header);
}

void Work::set_header(std::span<const std::uint8_t> bytes) {
    if (bytes.size() == header.size()) {
        std::ranges::copy(bytes, header.begin());
        long_header.clear();
    } else {
        set_long_header(bytes);
    }
}

Work random_work(const HashFunction& function, const Epoch& epoch, std::uint64_t height) {
    std::mt19937_64 random(random_seed());
    std::vector<std::uint8_t> header(function.header_bytes());
    std::ranges::generate(header, [&] { return static_cast<std::uint8_t>(random()); });
    Work work;
    work.epoch = epoch;
    work.height = height;
    work.set_header(header);
    return work;
}

}  // namespace adit::algorithms
