// Small functions that every kernel uses, and the portable form of each primitive that a platform may
// specialise.

#define ADIT_UNROLL _Pragma("unroll")
#define ADIT_NO_UNROLL _Pragma("unroll 1")

// For the loops that choose the source of a broadcast. Rolled, they make an eighth of the code.
#ifdef ADIT_CONSTANT_LANES
#define ADIT_LANE_LOOP ADIT_UNROLL
#else
#define ADIT_LANE_LOOP ADIT_NO_UNROLL
#endif

#define ADIT_ITEM_VECTORS 4
#define ADIT_PAGE_VECTORS 8

#ifndef ADIT_HAS_ROTATE32
// Compilers turn these into one instruction.
ADIT_FUNCTION u32 rotate_left32(u32 value, u32 places) {
    return (value << (places & 31)) | (value >> (-places & 31));
}

ADIT_FUNCTION u32 rotate_right32(u32 value, u32 places) {
    return (value >> (places & 31)) | (value << (-places & 31));
}
#endif

ADIT_FUNCTION u32 fnv(u32 a, u32 b) {
    return (a * 0x01000193U) ^ b;
}

ADIT_FUNCTION u32x4 fnv4(u32x4 a, u32x4 b) {
    a.x = fnv(a.x, b.x);
    a.y = fnv(a.y, b.y);
    a.z = fnv(a.z, b.z);
    a.w = fnv(a.w, b.w);
    return a;
}

ADIT_FUNCTION u32 word_of(u32x4 vector, u32 index) {
    return index == 0 ? vector.x : index == 1 ? vector.y : index == 2 ? vector.z : vector.w;
}

ADIT_FUNCTION u32 swap_bytes(u32 word) {
    return (word << 24) | ((word & 0xff00U) << 8) | ((word >> 8) & 0xff00U) | (word >> 24);
}

ADIT_FUNCTION u64 join_words(u32 low, u32 high) {
    return ((u64)high << 32) | low;
}

ADIT_FUNCTION u32x4 split_words(u64 first, u64 second) {
    u32x4 vector;
    vector.x = (u32)first;
    vector.y = (u32)(first >> 32);
    vector.z = (u32)second;
    vector.w = (u32)(second >> 32);
    return vector;
}

// The reciprocal gives a quotient that is right or one too small.
ADIT_FUNCTION u32 quotient_of(u32 dividend, Divisor divisor) {
    const u32 estimate = multiply_high(dividend, divisor.reciprocal);
    return estimate + (dividend - estimate * divisor.value >= divisor.value ? 1 : 0);
}

ADIT_FUNCTION u32 remainder_of(u32 dividend, Divisor divisor) {
    const u32 estimate = dividend - multiply_high(dividend, divisor.reciprocal) * divisor.value;
    const u32 reduced = estimate - divisor.value;
    return reduced < estimate ? reduced : estimate;
}

#ifndef ADIT_HAS_TIMES_33
ADIT_FUNCTION u32 times_33(u32 value) {
    return value * 33;
}
#endif

#ifndef ADIT_HAS_REGISTER_HINTS
#define ADIT_WAVES(least)

ADIT_FUNCTION u32x4 computed_here(u32x4 value) {
    return value;
}
#endif

#ifndef ADIT_HAS_SCHEDULE_BARRIER
ADIT_FUNCTION void schedule_barrier(void) {}
#endif

#ifndef ADIT_HAS_CACHE_HINTS
ADIT_FUNCTION u32x4 load_page(ADIT_GLOBAL const u32x4* address) {
    return *address;
}

ADIT_FUNCTION u64 light_policy(ADIT_GLOBAL const u32x4* light, u32 cached_items, u32 items) {
    return 0;
}

ADIT_FUNCTION u32x4 load_light(ADIT_GLOBAL const u32x4* address, u64 policy) {
    return *address;
}

ADIT_FUNCTION void store_item(ADIT_GLOBAL u32x4* address, u32x4 value) {
    *address = value;
}
#endif
