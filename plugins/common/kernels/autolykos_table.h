// Builds Autolykos2's table. An element is stored as a little-endian number, which the search adds as it is.

ADIT_FUNCTION u64 swap_bytes64(u64 word) {
    return join_words(swap_bytes((u32)(word >> 32)), swap_bytes((u32)word));
}

// Word k of the input, from 1 to 1,024, is the number k - 1 in big-endian. So its low half is zero and its
// high half is the same for all threads, which both spare additions.
ADIT_FUNCTION void hash_element(u64* hash, u32 index, u32 height) {
    blake2b_begin(hash);
    u64 first_word = join_words(swap_bytes(index), swap_bytes(height));
    ADIT_NO_UNROLL
    for (u32 number = 0; number <= 1024; number += 16) {
        const bool is_last = number == 1024;
        u64 block[16];
        block[0] = first_word;
        ADIT_UNROLL
        for (u32 i = 0; i < 15; ++i) {
            block[i + 1] = join_words(0, is_last ? 0 : swap_bytes(number) | i << 24);
        }
        blake2b_compress(hash, block, 8 * number + (is_last ? 8 : 128), is_last);
        first_word = join_words(0, swap_bytes(number + 15));
    }
}

ADIT_KERNEL(ADIT_BLOCK_THREADS)
ADIT_ENTRY(build_table)(TableJob job, ADIT_GLOBAL u32x4* chunk) {
    ADIT_NO_UNROLL
    for (u32 offset = block_index() * ADIT_BLOCK_THREADS + thread_index(); offset < job.count;
         offset += block_count() * ADIT_BLOCK_THREADS) {
        u64 hash[8];
        hash_element(hash, job.first_element + offset, job.height);
        ADIT_GLOBAL u32x4* target = chunk + (u64)(job.first_place + offset) * ADIT_ELEMENT_VECTORS;
        store_item(target, split_words(swap_bytes64(hash[3]), swap_bytes64(hash[2])));
        store_item(target + 1, split_words(swap_bytes64(hash[1]), swap_bytes64(hash[0] >> 8 << 8)));
    }
}
