// FishHash after Iron Fish's FishHash.cpp, and Autolykos2 after Ergo's AutolykosPowScheme.scala.
#include "algorithms/autolykos/blake2b.hpp"
#include "algorithms/fishhash/blake3.hpp"
#include "unit/algorithms/plain.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>

namespace adit::test::plain {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class... Parts>
Bytes join(const Parts&... parts) {
    Bytes bytes;
    (std::ranges::copy(parts, std::back_inserter(bytes)), ...);
    return bytes;
}

Bytes big_endian(std::uint64_t number, std::size_t size) {
    Bytes bytes(size);
    for (std::size_t i = size; i-- > 0; number >>= 8) {
        bytes[i] = static_cast<std::uint8_t>(number);
    }
    return bytes;
}

std::uint64_t big_endian_number(std::span<const std::uint8_t> bytes) {
    std::uint64_t number = 0;
    for (const std::uint8_t byte : bytes) {
        number = number << 8 | byte;
    }
    return number;
}

Hash256 first_32(std::span<const std::uint8_t> bytes) {
    Hash256 hash{};
    std::copy_n(bytes.begin(), hash.size(), hash.begin());
    return hash;
}

std::uint32_t fnv(std::uint32_t a, std::uint32_t b) {
    return (a * 0x01000193) ^ b;
}

}  // namespace

algorithms::HashResult fishhash(const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt) {
    using Words = std::array<std::uint32_t, 32>;
    using Longs = std::array<std::uint64_t, 16>;
    const auto page = [&](std::uint32_t word) {
        const std::uint32_t number = word % dataset.pages;
        return std::bit_cast<Words>(std::array{plain::dataset_item(dataset, 2 * number),
                                               plain::dataset_item(dataset, 2 * number + 1)});
    };
    const Hash512 seed =
        algorithms::blake3(join(attempt.long_header.first(172), big_endian(attempt.nonce, 8)));
    auto mix = std::bit_cast<Words>(std::array{seed, seed});
    for (int round = 0; round < 32; ++round) {
        const Words a = page(mix[0]);
        Words b = page(mix[4]);
        Words c = page(mix[8]);
        for (std::size_t k = 0; k < 32; ++k) {
            b[k] = fnv(mix[k], b[k]);
            c[k] = mix[k] ^ c[k];
        }
        Longs next{};
        for (std::size_t k = 0; k < 16; ++k) {
            next[k] = std::bit_cast<Longs>(a)[k] * std::bit_cast<Longs>(b)[k] + std::bit_cast<Longs>(c)[k];
        }
        mix = std::bit_cast<Words>(next);
    }
    std::array<std::uint32_t, 8> compressed{};
    for (std::size_t k = 0; k < 8; ++k) {
        compressed[k] = fnv(fnv(fnv(mix[4 * k], mix[4 * k + 1]), mix[4 * k + 2]), mix[4 * k + 3]);
    }
    const auto mix_hash = std::bit_cast<Hash256>(compressed);
    return {mix_hash, first_32(algorithms::blake3(join(seed, mix_hash)))};
}

Bytes blake2b(std::span<const std::uint8_t> message, std::size_t output_bytes) {
    algorithms::Blake2b<std::uint64_t> hash(output_bytes);
    for (bool is_last = false; !is_last;) {
        algorithms::Blake2bBlock<std::uint64_t> block{};
        const std::size_t size = std::min(message.size(), sizeof block);
        std::copy_n(message.begin(), size, reinterpret_cast<std::uint8_t*>(block.data()));
        message = message.subspan(size);
        is_last = message.empty();
        hash.add(block, size, is_last);
    }
    Bytes output(output_bytes);
    std::memcpy(output.data(), hash.state().data(), output_bytes);
    return output;
}

algorithms::HashResult autolykos(std::uint32_t elements, std::uint32_t height,
                                 const algorithms::Attempt& attempt) {
    Bytes constants;
    for (std::uint64_t i = 0; i < 1024; ++i) {
        std::ranges::copy(big_endian(i, 8), std::back_inserter(constants));
    }
    const auto element = [&](std::uint64_t number) {
        const Bytes hash =
            blake2b(join(big_endian(number % elements, 4), big_endian(height, 4), constants), 32);
        return Bytes(hash.begin() + 1, hash.end());
    };
    const Bytes message = join(attempt.header, big_endian(attempt.nonce, 8));
    const Bytes opening = blake2b(message, 32);
    const Bytes seed = blake2b(join(element(big_endian_number(std::span(opening).last(8))), message), 32);
    const Bytes wrapped = join(seed, seed);

    Hash256 sum{};
    for (std::size_t j = 0; j < 32; ++j) {
        const Bytes summand = join(Bytes{0}, element(big_endian_number(std::span(wrapped).subspan(j, 4))));
        unsigned carry = 0;
        for (std::size_t k = sum.size(); k-- > 0; carry >>= 8) {
            carry += sum[k] + summand[k];
            sum[k] = static_cast<std::uint8_t>(carry);
        }
    }
    return {sum, first_32(blake2b(sum, 32))};
}

}  // namespace adit::test::plain
