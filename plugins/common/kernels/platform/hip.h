// The kernels' primitives on HIP, before amdgcn.h. It needs no ROCm header, so clang alone compiles it.

typedef unsigned int u32;
typedef unsigned long long u64;
typedef u32 u32x4 __attribute__((ext_vector_type(4)));

#define ADIT_KERNEL(threads) \
    extern "C" __attribute__((global)) __attribute__((amdgpu_flat_work_group_size(1, threads))) void
#define ADIT_FUNCTION static inline __attribute__((device)) __attribute__((always_inline))
// A pointer from the chunk table would otherwise be read as one that may be to any kind of memory.
#define ADIT_GLOBAL __attribute__((address_space(1)))
#define ADIT_LOCAL
#define ADIT_SHARED __attribute__((shared))
#define ADIT_CONSTANT static __attribute__((constant)) const
#define ADIT_AMDGCN

ADIT_FUNCTION u32 thread_index() {
    return __builtin_amdgcn_workitem_id_x();
}

ADIT_FUNCTION u32 block_index() {
    return __builtin_amdgcn_workgroup_id_x();
}

ADIT_FUNCTION u32 block_count() {
    return __builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x();
}

ADIT_FUNCTION void block_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#ifndef multiply_high
ADIT_FUNCTION u32 multiply_high(u32 a, u32 b) {
    return (u32)((u64)a * b >> 32);
}
#endif

ADIT_FUNCTION u32 leading_zeros(u32 word) {
    return word == 0 ? 32 : __builtin_clz(word);
}

ADIT_FUNCTION u32 one_bits(u32 word) {
    return __builtin_popcount(word);
}

// The device's scope needs no atomics on the PCIe bus, which mining risers often lack.
ADIT_FUNCTION u32 atomic_add32(ADIT_GLOBAL u32* address, u32 amount) {
    return __hip_atomic_fetch_add((u32*)address, amount, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
