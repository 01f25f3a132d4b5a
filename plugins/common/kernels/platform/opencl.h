// The kernels' primitives in OpenCL C 1.2, before ptx.h and amdgcn.h. The host defines at most one of
// ADIT_PTX_ARCH, ADIT_AMDGCN and ADIT_SHUFFLE, which names a subgroup shuffle. With none, lanes exchange
// through local memory.

typedef uint u32;
typedef ulong u64;
typedef uint4 u32x4;

#define ADIT_KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define ADIT_FUNCTION static inline __attribute__((always_inline))
#define ADIT_GLOBAL __global
#define ADIT_LOCAL __local
#define ADIT_SHARED __local
#define ADIT_CONSTANT __constant

#if defined(ADIT_AMDGCN) && !defined(__AMDGCN__)
#error "this compiler has no AMD GCN builtins"
#endif

ADIT_FUNCTION u32 thread_index(void) {
    return get_local_id(0);
}

ADIT_FUNCTION u32 block_index(void) {
    return get_group_id(0);
}

ADIT_FUNCTION u32 block_count(void) {
    return get_num_groups(0);
}

ADIT_FUNCTION void block_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

ADIT_FUNCTION u32 multiply_high(u32 a, u32 b) {
    return mul_hi(a, b);
}

ADIT_FUNCTION u32 leading_zeros(u32 word) {
    return clz(word);
}

ADIT_FUNCTION u32 one_bits(u32 word) {
    return popcount(word);
}

ADIT_FUNCTION u32 atomic_add32(ADIT_GLOBAL u32* address, u32 amount) {
    return atomic_add(address, amount);
}

#if !defined(ADIT_PTX_ARCH) && !defined(ADIT_AMDGCN)
ADIT_FUNCTION u64 rotate_left64(u64 value, u32 places) {
    return rotate(value, (u64)places);
}
#endif

#ifdef ADIT_SHUFFLE
#define ADIT_HAS_LANE_BROADCAST

ADIT_FUNCTION u32 lane_broadcast(u32 value, u32 lanes, u32 source) {
    return ADIT_SHUFFLE(value, (get_sub_group_local_id() & ~(lanes - 1)) + source);
}

ADIT_FUNCTION void group_barrier(void) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}
#endif
