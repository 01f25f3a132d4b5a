// AMD's builtins in PTX, as AMD's instruction set manuals define them, so that hip.h and amdgcn.h run
// unchanged on an NVIDIA card. A warp stands for a wave of 32.

#define ADIT_BUILTIN static inline __attribute__((device)) __attribute__((always_inline)) unsigned

// The low word of high:low shifted right.
ADIT_BUILTIN adit_alignbit(unsigned high, unsigned low, unsigned places) {
    unsigned word;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(places));
    return word;
}

// Adds the bits of a mask that stand for lower lanes.
ADIT_BUILTIN adit_mbcnt_lo(unsigned mask, unsigned sum) {
    return sum + __builtin_popcount(mask & __nvvm_read_ptx_sreg_lanemask_lt());
}

ADIT_BUILTIN adit_bpermute(unsigned byte_address, unsigned value) {
    return __nvvm_shfl_sync_idx_i32(~0U, value, byte_address / 4 % 32, 31);
}

// The mode with bit 15 clear: five bits each to and, to or and to xor with the lane's number.
ADIT_BUILTIN adit_swizzle(unsigned value, unsigned pattern) {
    const unsigned lane = ((__nvvm_read_ptx_sreg_laneid() & pattern) | pattern >> 5) ^ pattern >> 10;
    return __nvvm_shfl_sync_idx_i32(~0U, value, lane % 32, 31);
}

#define __builtin_amdgcn_alignbit adit_alignbit
#define __builtin_amdgcn_mbcnt_lo adit_mbcnt_lo
#define __builtin_amdgcn_mbcnt_hi(mask, sum) (sum)
#define __builtin_amdgcn_ds_bpermute adit_bpermute
#define __builtin_amdgcn_ds_swizzle adit_swizzle
#define __builtin_amdgcn_workitem_id_x __nvvm_read_ptx_sreg_tid_x
#define __builtin_amdgcn_workgroup_id_x __nvvm_read_ptx_sreg_ctaid_x
#define __builtin_amdgcn_workgroup_size_x __nvvm_read_ptx_sreg_ntid_x
#define __builtin_amdgcn_grid_size_x() \
    ((unsigned)__nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x())
#define __builtin_amdgcn_s_barrier __syncthreads
#define __builtin_amdgcn_fence(order, scope)  // NVIDIA's barrier orders memory itself.
#define __hip_atomic_fetch_add(address, amount, order, scope) __atomic_fetch_add(address, amount, order)
#define amdgpu_flat_work_group_size(least, most) launch_bounds(most)
