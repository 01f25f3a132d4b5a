// The kernels' primitives on CUDA. It needs no toolkit header, so that clang alone can compile it.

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

ADIT_FUNCTION u32 atomic_add32(u32* address, u32 amount) {
    u32 before;
    asm volatile("atom.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(address), "r"(amount) : "memory");
    return before;
}

ADIT_FUNCTION u64 rotate_left64(u64 value, u32 places) {
#if __CUDA_ARCH__ >= 320
    u32 low, high;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(value));
    asm("{\n"
        ".reg .b32 low, high;\n"
        "shf.l.wrap.b32 low, %2, %1, %3;\n"
        "shf.l.wrap.b32 high, %1, %2, %3;\n"
        "mov.b64 %0, {low, high};\n"
        "}"
        : "=l"(value)
        : "r"(places < 32 ? low : high), "r"(places < 32 ? high : low), "r"(places % 32));
    return value;
#else
    return (value << places) | (value >> (64 - places));
#endif
}

#define ADIT_HAS_LANE_BROADCAST

ADIT_FUNCTION u32 lane_broadcast(u32 value, u32 lanes, u32 source) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, %2, 0xffffffff;"
                 : "+r"(value)
                 : "r"(source), "r"(((32 - lanes) << 8) | 31));
    return value;
}

ADIT_FUNCTION void group_barrier() {
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

#define ADIT_HAS_CACHE_HINTS

// A pointer from the chunk table would otherwise be read as one that may be to any kind of memory.
#if __CUDA_ARCH__ >= 700
#define ADIT_PAGE_LOAD "ld.global.nc"
#else
#define ADIT_PAGE_LOAD "ld.global.cg"
#endif

ADIT_FUNCTION u32x4 load_page(const u32x4* address) {
    u32x4 value;
    asm(ADIT_PAGE_LOAD ".v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
        : "l"(address));
    return value;
}

// A light cache that outgrows the L2 cache would churn through it. This keeps its start there instead.
ADIT_FUNCTION u64 light_policy(const u32x4* light, u32 cached_items, u32 items) {
    u64 policy = 0;
#if __CUDA_ARCH__ >= 800
    const u32 most_items = 0xffffffffU / 64;
    const u32 covered = items < most_items ? items : most_items;
    const u32 kept = cached_items < covered ? cached_items : covered;
    asm("createpolicy.range.global.L2::evict_last.L2::evict_first.b64 %0, [%1], %2, %3;"
        : "=l"(policy)
        : "l"(light), "r"(kept * 64), "r"(covered * 64));
#endif
    return policy;
}

ADIT_FUNCTION u32x4 load_light(const u32x4* address, u64 policy) {
#if __CUDA_ARCH__ >= 800
    u32x4 value;
    asm("ld.global.nc.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
        : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
        : "l"(address), "l"(policy));
    return value;
#else
    return load_page(address);
#endif
}

ADIT_FUNCTION void store_item(u32x4* address, u32x4 value) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
                 : "memory");
}
