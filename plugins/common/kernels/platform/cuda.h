// With ptx.h, the kernels' primitives on CUDA. No toolkit header is used, so clang alone can compile them.

typedef unsigned int u32;
typedef unsigned long long u64;
struct alignas(16) u32x4 {
    u32 x, y, z, w;
};

#define ADIT_KERNEL(threads) extern "C" __attribute__((global)) __attribute__((launch_bounds(threads))) void
#define ADIT_FUNCTION static inline __attribute__((device)) __attribute__((always_inline))
#define ADIT_GLOBAL
#define ADIT_LOCAL
#define ADIT_SHARED __attribute__((shared))
#define ADIT_CONSTANT static __attribute__((constant)) const

#define ADIT_PTX_ARCH __CUDA_ARCH__

#ifdef __NVCC__
#define ADIT_SPECIAL_REGISTER(nvcc_name, clang_name) nvcc_name.x
#else
#define ADIT_SPECIAL_REGISTER(nvcc_name, clang_name) __nvvm_read_ptx_sreg_##clang_name##_x()
#endif

ADIT_FUNCTION u32 thread_index() {
    return ADIT_SPECIAL_REGISTER(threadIdx, tid);
}

ADIT_FUNCTION u32 block_index() {
    return ADIT_SPECIAL_REGISTER(blockIdx, ctaid);
}

ADIT_FUNCTION u32 block_count() {
    return ADIT_SPECIAL_REGISTER(gridDim, nctaid);
}

ADIT_FUNCTION void block_barrier() {
    __syncthreads();
}

ADIT_FUNCTION u32 multiply_high(u32 a, u32 b) {
    u32 high;
    asm("mul.hi.u32 %0, %1, %2;" : "=r"(high) : "r"(a), "r"(b));
    return high;
}

// Converts a pointer into the address that ld.shared takes.
ADIT_FUNCTION u32 local_address(const void* pointer) {
    u64 address;
    asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(pointer));
    return (u32)address;
}

ADIT_FUNCTION u32 atomic_add32(u32* address, u32 amount) {
    u32 before;
    asm volatile("atom.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(address), "r"(amount) : "memory");
    return before;
}
