#include "kernel.hpp"

#include "vector_ethash.hpp"
#include "vector_kawpow.hpp"

namespace adit::cpu {
namespace {

// Function attributes set the instruction set, not compiler flags: with flags, the linker could pick a
// copy of some inline library function that other processors cannot run.
#define ADIT_DEFINE_KERNEL(Name, vector_bytes, ...)                                                          \
    struct Name {                                                                                            \
        using Lanes [[gnu::vector_size(vector_bytes)]] = std::uint64_t;                                      \
        using Words [[gnu::vector_size(vector_bytes)]] = std::uint32_t;                                      \
        using Code = VectorEthash<Lanes, Words>;                                                             \
        [[__VA_ARGS__]] static void compute_pages(const DatasetView& dataset, std::uint32_t first,           \
                                                  std::span<Page> pages) noexcept {                          \
            Code::compute_pages(dataset, first, pages);                                                      \
        }                                                                                                    \
        [[__VA_ARGS__]] static void hash_group(const DatasetView& dataset, const algorithms::Attempt& first, \
                                               std::span<Hashed> results) noexcept {                         \
            if (dataset.kawpow_table == nullptr) {                                                           \
                Code::hash_group(dataset, first, results);                                                   \
            } else {                                                                                         \
                hash_kawpow_group<Code>(dataset, first, results);                                            \
            }                                                                                                \
        }                                                                                                    \
        [[__VA_ARGS__]] static void spin(std::span<Page, 2> state, std::uint64_t rounds) noexcept {          \
            Code::spin(state, rounds);                                                                       \
        }                                                                                                    \
    }

template <class Compiled>
constexpr Kernel kernel_of(const char* option, const char* label, bool (*is_supported)() noexcept) {
    return {option, label, is_supported, Compiled::compute_pages, Compiled::hash_group, Compiled::spin};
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
