#include "kernel.hpp"

#include "autolykos/hash_group.hpp"
#include "ethash/hash_group.hpp"
#include "fishhash/hash_group.hpp"
#include "progpow/hash_group.hpp"
#include "vector_dataset.hpp"

namespace adit::cpu {
namespace {

// Function attributes set the instruction set, not compiler flags: with flags, the linker could pick a
// copy of some inline library function that other processors cannot run.
#define ADIT_DEFINE_KERNEL(Name, vector_bytes, ...)                                                      \
    struct Name {                                                                                        \
        using Lanes [[gnu::vector_size(vector_bytes)]] = std::uint64_t;                                  \
        using Words [[gnu::vector_size(vector_bytes)]] = std::uint32_t;                                  \
        using Vectors = VectorDataset<Lanes, Words>;                                                     \
        [[__VA_ARGS__]] static void compute_pages(const DatasetView& dataset, std::uint32_t first,       \
                                                  std::span<Page> pages) noexcept {                      \
            Vectors::compute_pages(dataset, first, pages);                                               \
        }                                                                                                \
        [[__VA_ARGS__]] static void compute_table(const DatasetView& dataset, std::uint32_t first,       \
                                                  std::span<Page> pages) noexcept {                      \
            compute_table_pages<Lanes>(dataset, first, pages);                                           \
        }                                                                                                \
        template <class Family>                                                                          \
        [[__VA_ARGS__]] static void hash(const DatasetView& dataset, const algorithms::Attempt& first,   \
                                         std::span<HashOutput> results) noexcept {                       \
            hash_group<Vectors>(static_cast<const Family&>(*dataset.function), dataset, first, results); \
        }                                                                                                \
        [[__VA_ARGS__]] static void multiply_and_xor(std::span<Page, 2> state,                           \
                                                     std::uint64_t rounds) noexcept {                    \
            Vectors::multiply_and_xor(state, rounds);                                                    \
        }                                                                                                \
    }

/// Names the families that this plugin has. Each has a folder, with an overload of hash_group().
template <class Compiled>
FamilyKernel for_family(const algorithms::HashFunction& function) noexcept {
    if (dynamic_cast<const algorithms::Ethash*>(&function) != nullptr) {
        return {Compiled::compute_pages, Compiled::template hash<algorithms::Ethash>};
    }
    if (dynamic_cast<const algorithms::ProgPow*>(&function) != nullptr) {
        return {Compiled::compute_pages, Compiled::template hash<algorithms::ProgPow>};
    }
    if (dynamic_cast<const algorithms::FishHash*>(&function) != nullptr) {
        return {Compiled::compute_pages, Compiled::template hash<algorithms::FishHash>};
    }
    if (dynamic_cast<const algorithms::Autolykos*>(&function) != nullptr) {
        return {Compiled::compute_table, Compiled::template hash<algorithms::Autolykos>};
    }
    return {};
}

template <class Compiled>
constexpr Kernel kernel_of(const char* option, const char* label, bool (*is_supported)() noexcept) {
    return {option, label, is_supported, for_family<Compiled>, Compiled::multiply_and_xor};
}

ADIT_DEFINE_KERNEL(Portable, 16, gnu::flatten);
#ifdef __x86_64__
ADIT_DEFINE_KERNEL(Avx2, 32, gnu::flatten, gnu::target("avx2,lzcnt,popcnt"));
ADIT_DEFINE_KERNEL(Avx512, 64, gnu::flatten, gnu::target("avx512f,avx512cd,lzcnt,popcnt"));
#endif

constexpr std::array all_kernels{
#ifdef __x86_64__
    kernel_of<Avx512>("avx512", "AVX-512",
                      []() noexcept -> bool { return __builtin_cpu_supports("x86-64-v4"); }),
    kernel_of<Avx2>("avx2", "AVX2", []() noexcept -> bool { return __builtin_cpu_supports("x86-64-v3"); }),
#endif
    kernel_of<Portable>("portable", "portable", []() noexcept { return true; }),
};

}  // namespace

std::span<const Kernel> kernels() noexcept {
    return all_kernels;
}

}  // namespace adit::cpu
