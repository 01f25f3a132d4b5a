// FishHash, for search.h. A thread does the BLAKE3s of one nonce. A group of eight lanes mixes its nonces a
// few at a time, so that each page is one 128-byte read.
//
// The job's header is BLAKE3's chain after the first 128 bytes of the block's header. The extra words are the
// 44 bytes between those and the nonce.

#ifndef ADIT_FISHHASH_IN_FLIGHT
#define ADIT_FISHHASH_IN_FLIGHT 2
#endif

#define ADIT_ROUND_PAGES 3

typedef struct {
    Reads reads[ADIT_FISHHASH_IN_FLIGHT];
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 parked[ADIT_PARKED_ITEM_WORDS];
    JobExtra extra;
    u32 stopped;
} SearchMemory;

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {}

ADIT_FUNCTION ADIT_LOCAL u32* parked_words(ADIT_LOCAL SearchMemory* memory) {
    return memory->parked;
}

ADIT_FUNCTION u32x4 mix_round(u32x4 mix, const u32x4* pages) {
    const u32x4 a = pages[0];
    const u32x4 b = fnv4(mix, pages[1]);
    const u32x4 c = pages[2];
    return split_words(join_words(a.x, a.y) * join_words(b.x, b.y) + join_words(mix.x ^ c.x, mix.y ^ c.y),
                       join_words(a.z, a.w) * join_words(b.z, b.w) + join_words(mix.z ^ c.z, mix.w ^ c.w));
}

// Replaces the parked seeds of the threads from first_owner on by their mix hashes. Rows 8 to 10 then say
// whether a hash was abandoned.
ADIT_FUNCTION void mix_hashes(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                              u32 first_owner) {
    const u32 lane = thread_index() % ADIT_PAGE_VECTORS;
    const u32 leader = thread_index() - lane;
    u32x4 mixes[ADIT_FISHHASH_IN_FLIGHT];
    bool is_abandoned[ADIT_FISHHASH_IN_FLIGHT];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_FISHHASH_IN_FLIGHT; ++i) {
        mixes[i] = parked_vector(memory->parked, first_owner + i, lane % ADIT_ITEM_VECTORS);
        is_abandoned[i] = false;
    }

    ADIT_NO_UNROLL
    for (u32 round = 0; round < 32; ++round) {
        // Words 0, 4 and 8 are the first of the first three lanes. Nobody reads the other lanes' pages.
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_FISHHASH_IN_FLIGHT; ++i) {
            offer_read(memory->reads + i, memory->chunks, job, dataset, remainder_of(mixes[i].x, job.pages),
                       ADIT_PAGE_VECTORS, is_abandoned + i);
        }
        group_barrier();
        u32x4 pages[ADIT_FISHHASH_IN_FLIGHT * ADIT_ROUND_PAGES];
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_FISHHASH_IN_FLIGHT * ADIT_ROUND_PAGES; ++i) {
            pages[i] = load_page(offered_vector(memory->reads + i / ADIT_ROUND_PAGES, dataset, leader,
                                                i % ADIT_ROUND_PAGES, ADIT_PAGE_VECTORS, lane));
        }
        schedule_barrier();
        group_barrier();
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_FISHHASH_IN_FLIGHT; ++i) {
            mixes[i] = mix_round(mixes[i], pages + i * ADIT_ROUND_PAGES);
        }
    }

    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_FISHHASH_IN_FLIGHT; ++i) {
        ADIT_LOCAL u32* word = memory->parked + lane * ADIT_PARKED_ROW + first_owner + i;
        word[0] = fnv(fnv(fnv(mixes[i].x, mixes[i].y), mixes[i].z), mixes[i].w);
        if (dataset.is_partial) {
            word[8 * ADIT_PARKED_ROW] = is_abandoned[i];
        }
    }
}

ADIT_FUNCTION void compute_seed(u32* seed, ADIT_LOCAL const SearchMemory* memory, SearchJob job, u64 nonce) {
    u32 chain[8];
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        chain[i] = (u32)(job.header[i / 2] >> i % 2 * 32);
    }
    u32 block[16] = {0};
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_JOB_EXTRA_WORDS; ++i) {
        block[i] = memory->extra.words[i];
    }
    block[11] = swap_bytes((u32)(nonce >> 32));
    block[12] = swap_bytes((u32)nonce);
    blake3_compress(seed, chain, block, 52, ADIT_BLAKE3_LAST_BLOCK);
}

ADIT_FUNCTION Hash hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    u32 seed[16];
    compute_seed(seed, memory, job, nonce);
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_ITEM_VECTORS; ++i) {
        park_vector(memory->parked, thread_index(), i,
                    split_words(join_words(seed[4 * i], seed[4 * i + 1]),
                                join_words(seed[4 * i + 2], seed[4 * i + 3])));
    }
    // The seed is the first block of the final hash too. Its chain is half as much to keep.
    u32 chain[16];
    blake3_begin(chain);
    blake3_compress(chain, chain, seed, 64, ADIT_BLAKE3_FIRST_BLOCK);
    group_barrier();

    const u32 leader = thread_index() - thread_index() % ADIT_PAGE_VECTORS;
    ADIT_NO_UNROLL
    for (u32 done = 0; done < ADIT_PAGE_VECTORS; done += ADIT_FISHHASH_IN_FLIGHT) {
        mix_hashes(memory, job, dataset, leader + done);
    }
    group_barrier();

    u32 block[16] = {0};
    ADIT_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        block[word] = own_word(memory->parked, word);
    }
    blake3_compress(chain, chain, block, 32, ADIT_BLAKE3_LAST_BLOCK);
    Hash hash = {join_words(chain[0], chain[1]), false};
    ADIT_UNROLL
    for (u32 row = 8; row < 8 + ADIT_ROUND_PAGES; ++row) {
        hash.is_abandoned |= dataset.is_partial && own_word(memory->parked, row) != 0;
    }
    return hash;
}
