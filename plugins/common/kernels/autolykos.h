// Autolykos2, for search.h. A thread does the three BLAKE2bs of one nonce. A pair of lanes reads the elements
// of its two nonces, a half each, so that an element is one 32-byte read.
//
// The job's first two extra words are (2^64 - 1) / N, low word first, where the table has N elements.

// A word of the seed and the word after it name four elements.
#define ADIT_WORD_READS 4

typedef struct {
    Reads reads[ADIT_WORD_READS];
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 parked[8 * ADIT_PARKED_ROW];
    JobExtra extra;
    u32 stopped;
} SearchMemory;

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {}

ADIT_FUNCTION ADIT_LOCAL u32* parked_words(ADIT_LOCAL SearchMemory* memory) {
    return memory->parked;
}

ADIT_FUNCTION void park_own(ADIT_LOCAL SearchMemory* memory, u32 row, u32 word) {
    memory->parked[row * ADIT_PARKED_ROW + thread_index()] = word;
}

ADIT_FUNCTION u32 first_element(ADIT_LOCAL const SearchMemory* memory, SearchJob job, u64 nonce) {
    const u64 block[16] = {job.header[0], job.header[1], job.header[2], job.header[3], swap_bytes64(nonce)};
    u64 hash[8];
    blake2b_hash(hash, block, 40);
    const u32 high = swap_bytes((u32)hash[3]);
    const u32 low = swap_bytes((u32)(hash[3] >> 32));

    // The remainder needs only the low word of the quotient, which is right or one too small.
    ADIT_LOCAL const u32* reciprocal = memory->extra.words;
    const u64 middle =
        (u64)high * reciprocal[0] + (u64)low * reciprocal[1] + multiply_high(low, reciprocal[0]);
    const u32 estimate = low - (high * reciprocal[1] + (u32)(middle >> 32)) * job.pages.value;
    return estimate < job.pages.value ? estimate : estimate - job.pages.value;
}

// Parks the seed as 8 big-endian words. It hashes the element's 31 bytes, the header and the nonce.
ADIT_FUNCTION void park_seed(ADIT_LOCAL SearchMemory* memory, SearchJob job, Chunk element, u64 nonce) {
    const u32x4 low = load_page(element);
    const u32x4 high = load_page(element + 1);
    const u64 input[10] = {swap_bytes64(join_words(high.z, high.w)),
                           swap_bytes64(join_words(high.x, high.y)),
                           swap_bytes64(join_words(low.z, low.w)),
                           swap_bytes64(join_words(low.x, low.y)),
                           job.header[0],
                           job.header[1],
                           job.header[2],
                           job.header[3],
                           swap_bytes64(nonce),
                           0};
    u64 block[16] = {0};
    ADIT_UNROLL
    for (u32 i = 0; i < 9; ++i) {
        block[i] = input[i] >> 8 | input[i + 1] << 56;
    }
    u64 seed[8];
    blake2b_hash(seed, block, 71);
    ADIT_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        park_own(memory, word, swap_bytes((u32)(seed[word / 2] >> word % 2 * 32)));
    }
}

ADIT_FUNCTION void name_elements(u32* elements, ADIT_LOCAL const SearchMemory* memory, SearchJob job,
                                 u32 word) {
    const u64 window = join_words(own_word(memory->parked, (word + 1) % 8), own_word(memory->parked, word));
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_WORD_READS; ++i) {
        elements[i] = remainder_of((u32)(window >> (32 - 8 * i)), job.pages);
    }
}

// All elements are known before any is read, so a nonce that needs a missing one costs the memory nothing.
ADIT_FUNCTION bool needs_missing_element(ADIT_LOCAL const SearchMemory* memory, SearchJob job,
                                         PartialJob part) {
    u32 highest = 0;
    ADIT_NO_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        u32 elements[ADIT_WORD_READS];
        name_elements(elements, memory, job, word);
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_WORD_READS; ++i) {
            highest = elements[i] > highest ? elements[i] : highest;
        }
    }
    return highest / (ADIT_PAGE_VECTORS / ADIT_ELEMENT_VECTORS) >= part.held_pages;
}

// Sums this lane's half of the elements of each of the pair's nonces. Each word has a sum to itself, so the
// carries can wait.
ADIT_FUNCTION void sum_halves(u64* sums, ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                              bool is_abandoned) {
    const u32 lane = thread_index() % 2;
    ADIT_NO_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        u32 elements[ADIT_WORD_READS];
        name_elements(elements, memory, job, word);
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_WORD_READS; ++i) {
            offer_read(memory->reads + i, memory->chunks, job, dataset, elements[i], ADIT_ELEMENT_VECTORS,
                       &is_abandoned);
        }
        group_barrier();
        u32x4 halves[2 * ADIT_WORD_READS];
        ADIT_UNROLL
        for (u32 i = 0; i < 2 * ADIT_WORD_READS; ++i) {
            halves[i] = load_page(offered_vector(memory->reads + i / 2, dataset, thread_index() - lane, i % 2,
                                                 ADIT_ELEMENT_VECTORS, lane));
        }
        schedule_barrier();
        group_barrier();
        ADIT_UNROLL
        for (u32 i = 0; i < 8 * ADIT_WORD_READS; ++i) {
            sums[i % 8] += word_of(halves[i / 4], i % 4);
        }
    }
}

// The lanes of a pair swap the halves that belong to the other. The sum is left parked, in big-endian.
ADIT_FUNCTION void park_sum(ADIT_LOCAL SearchMemory* memory, const u64* sums) {
    // The compiler would turn a choice between two sums into an index, and move them out of registers.
    const u64 if_high = 0 - (u64)(thread_index() % 2);
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        const u64 given = (sums[i] & if_high) | (sums[4 + i] & ~if_high);
        memory->parked[2 * i * ADIT_PARKED_ROW + (thread_index() ^ 1)] = (u32)given;
        memory->parked[(2 * i + 1) * ADIT_PARKED_ROW + (thread_index() ^ 1)] = (u32)(given >> 32);
    }
    group_barrier();
    u64 columns[8];
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        const u64 taken = join_words(own_word(memory->parked, 2 * i), own_word(memory->parked, 2 * i + 1));
        columns[i] = (taken & if_high) | (sums[i] & ~if_high);
        columns[4 + i] = (sums[4 + i] & if_high) | (taken & ~if_high);
    }
    u64 carried = 0;
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        carried = (carried >> 32) + columns[i];
        park_own(memory, 7 - i, swap_bytes((u32)carried));
    }
}

ADIT_FUNCTION Hash hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    Hash hash = {0, false};
    park_seed(memory, job,
              locate_record(memory->chunks, job, dataset, first_element(memory, job, nonce),
                            ADIT_ELEMENT_VECTORS, &hash.is_abandoned),
              nonce);
    if (dataset.is_partial && dataset.part.on_missing == ADIT_SKIP_MISSING) {
        hash.is_abandoned |= needs_missing_element(memory, job, dataset.part);
    }
    u64 sums[8] = {0};
    sum_halves(sums, memory, job, dataset, hash.is_abandoned);
    park_sum(memory, sums);

    u64 block[16] = {0};
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        block[i] = join_words(own_word(memory->parked, 2 * i), own_word(memory->parked, 2 * i + 1));
    }
    u64 final_hash[8];
    blake2b_hash(final_hash, block, 32);
    hash.start = final_hash[0];
    return hash;
}
