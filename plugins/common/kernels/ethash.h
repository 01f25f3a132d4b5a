// The Ethash search. A thread does both Keccaks of one nonce. Between them, a group of lanes mixes its
// nonces a few at a time, so that each page is one 128-byte read and several are in flight.

#ifndef ADIT_HASH_LANES
#define ADIT_HASH_LANES 8
#endif
#ifndef ADIT_HASHES_IN_FLIGHT
#define ADIT_HASHES_IN_FLIGHT (ADIT_HASH_LANES < 4 ? ADIT_HASH_LANES : 4)
#endif
#if ADIT_PAGE_VECTORS % ADIT_HASH_LANES != 0 || ADIT_HASH_LANES % ADIT_HASHES_IN_FLIGHT != 0
#error "ADIT_HASH_LANES must divide 8, and ADIT_HASHES_IN_FLIGHT must divide ADIT_HASH_LANES"
#endif

// A lane holds the vectors lane, lane + ADIT_HASH_LANES and so on of a mix.
#define ADIT_LANE_VECTORS (ADIT_PAGE_VECTORS / ADIT_HASH_LANES)

typedef struct {
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 seeds[ADIT_PARKED_ITEM_WORDS];
    u32 digests[8 * ADIT_PARKED_ROW];
    u32 exchange[ADIT_EXCHANGE_WORDS];
    u32 stopped;
} SearchMemory;

// `split` is a constant of each entry point, so that a whole dataset pays nothing for chunks.
typedef struct {
    Chunk whole;
    bool split;
} PageSource;

ADIT_FUNCTION void mix_pages(ADIT_LOCAL const SearchMemory* memory, SearchJob job, PageSource dataset,
                             const u32* pages, u32x4* mixes) {
    const u32 lane = thread_index() % ADIT_HASH_LANES;
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_HASHES_IN_FLIGHT; ++i) {
        ADIT_GLOBAL const u32x4* first =
            dataset.split ? page_in_chunks(memory->chunks, job.chunk_pages, pages[i]) + lane
                          : dataset.whole + lane + (u64)pages[i] * ADIT_PAGE_VECTORS;
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            u32x4* part = mixes + i * ADIT_LANE_VECTORS + held;
            *part = fnv4(*part, load_page(first + held * ADIT_HASH_LANES));
        }
    }
}

// Turns the parked seeds of the threads from first_owner on into their parked digests.
ADIT_FUNCTION void mix_hashes(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                              u32 first_owner) {
    const u32 lane = thread_index() % ADIT_HASH_LANES;
    u32 salts[ADIT_HASHES_IN_FLIGHT];
    u32x4 mixes[ADIT_HASHES_IN_FLIGHT * ADIT_LANE_VECTORS];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_HASHES_IN_FLIGHT; ++i) {
        salts[i] = memory->seeds[first_owner + i];
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            const u32 vector = (lane + held * ADIT_HASH_LANES) % ADIT_ITEM_VECTORS;
            mixes[i * ADIT_LANE_VECTORS + held] = parked_vector(memory->seeds, first_owner + i, vector);
        }
    }

    ADIT_NO_UNROLL
    for (u32 first_access = 0; first_access < 64; first_access += 32) {
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            ADIT_LANE_LOOP
            for (u32 source = 0; source < ADIT_HASH_LANES; ++source) {
                ADIT_UNROLL
                for (u32 word = 0; word < 4; ++word) {
                    const u32 access = first_access + 4 * (source + held * ADIT_HASH_LANES) + word;
                    u32 pages[ADIT_HASHES_IN_FLIGHT];
                    ADIT_UNROLL
                    for (u32 i = 0; i < ADIT_HASHES_IN_FLIGHT; ++i) {
                        const u32 mixed = word_of(mixes[i * ADIT_LANE_VECTORS + held], word);
                        pages[i] = remainder_of(fnv(access ^ salts[i], mixed), job.pages);
                    }
                    group_broadcast(memory->exchange, pages, ADIT_HASHES_IN_FLIGHT, ADIT_HASH_LANES, source);
                    mix_pages(memory, job, dataset, pages, mixes);
                }
            }
        }
    }

    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_HASHES_IN_FLIGHT; ++i) {
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            const u32x4 part = mixes[i * ADIT_LANE_VECTORS + held];
            memory->digests[(lane + held * ADIT_HASH_LANES) * ADIT_PARKED_ROW + first_owner + i] =
                fnv(fnv(fnv(part.x, part.y), part.z), part.w);
        }
    }
}

ADIT_FUNCTION u32 own_digest_word(ADIT_LOCAL const SearchMemory* memory, u32 word) {
    return memory->digests[word * ADIT_PARKED_ROW + thread_index()];
}

ADIT_FUNCTION u32 swap_bytes(u32 word) {
    return (word << 24) | ((word & 0xff00U) << 8) | ((word >> 8) & 0xff00U) | (word >> 24);
}

// Returns the top 64 bits of the nonce's final hash, and leaves its mix hash parked.
ADIT_FUNCTION u64 hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    u64 state[25];
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        state[i] = job.header[i];
    }
    state[4] = nonce;
    keccak_hash(state, 5, ADIT_KECCAK512_RATE);
    park_state(memory->seeds, state);
    group_barrier();

    const u32 leader = thread_index() - thread_index() % ADIT_HASH_LANES;
    ADIT_NO_UNROLL
    for (u32 done = 0; done < ADIT_HASH_LANES; done += ADIT_HASHES_IN_FLIGHT) {
        mix_hashes(memory, job, dataset, leader + done);
    }

    group_barrier();
    unpark_state(memory->seeds, state);
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        state[8 + i] = join_words(own_digest_word(memory, 2 * i), own_digest_word(memory, 2 * i + 1));
    }
    keccak_hash(state, 12, ADIT_KECCAK256_RATE);
    return join_words(swap_bytes((u32)(state[0] >> 32)), swap_bytes((u32)state[0]));
}

ADIT_FUNCTION void record_hit(ADIT_LOCAL const SearchMemory* memory, SearchJob job,
                              ADIT_GLOBAL SearchResults* results, u64 nonce) {
    const u32 place = atomic_add32(&results->counts.hits, 1) - job.earlier_hits;
    if (place < ADIT_RESULT_HITS) {
        results->hits[place].nonce = nonce;
        ADIT_UNROLL
        for (u32 word = 0; word < 8; ++word) {
            results->hits[place].mix_hash[word] = own_digest_word(memory, word);
        }
    }
}

// One thread decides for the block, which must stop or go on as a whole.
ADIT_FUNCTION bool must_stop(ADIT_LOCAL SearchMemory* memory, ADIT_GLOBAL const volatile u32* stop,
                             u32 ticket) {
    block_barrier();
    if (thread_index() == 0) {
        memory->stopped = *stop == ticket;
    }
    block_barrier();
    return memory->stopped != 0;
}

ADIT_FUNCTION void search(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                          ADIT_GLOBAL SearchResults* results, ADIT_GLOBAL const volatile u32* stop) {
    ADIT_NO_UNROLL
    for (u32 first = block_index() * ADIT_BLOCK_THREADS; first < job.count;
         first += block_count() * ADIT_BLOCK_THREADS) {
        if (must_stop(memory, stop, job.ticket)) {
            break;
        }
        // Threads past the count still work, because their group needs them. They only report nothing.
        const u32 offset = first + thread_index();
        const u64 top = hash_nonce(memory, job, dataset, job.first_nonce + offset);
        if (top <= job.boundary && offset < job.count) {
            record_hit(memory, job, results, job.first_nonce + offset);
        }
        if (thread_index() == 0) {
            const u32 left = job.count - first;
            atomic_add32(&results->counts.hashes, left < ADIT_BLOCK_THREADS ? left : ADIT_BLOCK_THREADS);
        }
    }
}

ADIT_KERNEL(ADIT_BLOCK_THREADS)
ADIT_ENTRY(ethash_search)(SearchJob job, ADIT_GLOBAL SearchResults* results,
                          ADIT_GLOBAL const volatile u32* stop, Chunk whole) {
    ADIT_SHARED SearchMemory memory;
    const PageSource dataset = {whole, false};
    search(&memory, job, dataset, results, stop);
}

ADIT_KERNEL(ADIT_BLOCK_THREADS)
ADIT_ENTRY(ethash_search_split)(SearchJob job, ADIT_GLOBAL SearchResults* results,
                                ADIT_GLOBAL const volatile u32* stop, ADIT_CHUNK_PARAMETERS) {
    ADIT_SHARED SearchMemory memory;
    fill_chunk_table(memory.chunks, ADIT_CHUNK_ARGUMENTS);
    const PageSource dataset = {c0, true};
    search(&memory, job, dataset, results, stop);
}
