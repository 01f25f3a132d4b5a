// The Ethash hash, for search.h. A thread does both Keccaks of one nonce. Between them, a group of lanes
// mixes its nonces a few at a time, so that each page is one 128-byte read and several are in flight.

#define ADIT_SEARCH ADIT_ENTRY(ethash_search)
#define ADIT_SPLIT_SEARCH ADIT_ENTRY(ethash_search_split)
#define ADIT_GIVES_HINTS

#ifndef ADIT_HASH_LANES
#define ADIT_HASH_LANES 8
#endif
#if ADIT_PAGE_VECTORS % ADIT_HASH_LANES != 0
#error "ADIT_HASH_LANES must divide 8"
#endif

#define ADIT_IN_FLIGHT(dataset) \
    ((dataset).in_flight < ADIT_HASH_LANES ? (dataset).in_flight : ADIT_HASH_LANES)

// A lane holds the vectors lane, lane + ADIT_HASH_LANES and so on of a mix.
#define ADIT_LANE_VECTORS (ADIT_PAGE_VECTORS / ADIT_HASH_LANES)

typedef struct {
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 seeds[ADIT_PARKED_ITEM_WORDS];
    u32 digests[8 * ADIT_PARKED_ROW];
    u32 exchange[ADIT_EXCHANGE_WORDS];
    u32 stopped;
} SearchMemory;

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {}

ADIT_FUNCTION void mix_pages(ADIT_LOCAL const SearchMemory* memory, SearchJob job, PageSource dataset,
                             const u32* pages, u32x4* mixes) {
    const u32 lane = thread_index() % ADIT_HASH_LANES;
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
        ADIT_GLOBAL const u32x4* first = page_vector(memory->chunks, job, dataset, pages[i], lane);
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
    u32 salts[ADIT_HASH_LANES];
    u32x4 mixes[ADIT_PAGE_VECTORS];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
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
                    u32 pages[ADIT_HASH_LANES];
                    ADIT_UNROLL
                    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
                        const u32 mixed = word_of(mixes[i * ADIT_LANE_VECTORS + held], word);
                        pages[i] = remainder_of(fnv(access ^ salts[i], mixed), job.pages);
                    }
                    group_broadcast(memory->exchange, pages, ADIT_IN_FLIGHT(dataset), ADIT_HASH_LANES,
                                    source);
                    mix_pages(memory, job, dataset, pages, mixes);
                }
            }
        }
    }

    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            const u32x4 part = mixes[i * ADIT_LANE_VECTORS + held];
            memory->digests[(lane + held * ADIT_HASH_LANES) * ADIT_PARKED_ROW + first_owner + i] =
                fnv(fnv(fnv(part.x, part.y), part.z), part.w);
        }
    }
}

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
    for (u32 done = 0; done < ADIT_HASH_LANES; done += ADIT_IN_FLIGHT(dataset)) {
        mix_hashes(memory, job, dataset, leader + done);
    }

    group_barrier();
    unpark_state(memory->seeds, state);
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        state[8 + i] = join_words(own_word(memory->digests, 2 * i), own_word(memory->digests, 2 * i + 1));
    }
    keccak_hash(state, 12, ADIT_KECCAK256_RATE);
    return state[0];
}

// Hits are rare, so their thread walks the pages again alone, and the search itself keeps no list.
ADIT_FUNCTION void trace_pages(ADIT_LOCAL const SearchMemory* memory, SearchJob job, PageSource dataset,
                               ADIT_GLOBAL u32* pages) {
    u32x4 mix[ADIT_PAGE_VECTORS];
    ADIT_UNROLL
    for (u32 vector = 0; vector < ADIT_PAGE_VECTORS; ++vector) {
        mix[vector] = parked_vector(memory->seeds, thread_index(), vector % ADIT_ITEM_VECTORS);
    }
    const u32 salt = mix[0].x;
    ADIT_NO_UNROLL
    for (u32 access = 0; access < 64; ++access) {
        // An index would move the mix out of registers, and Oclgrind gets a chain of selects wrong.
        u32 mixed = 0;
        ADIT_UNROLL
        for (u32 word = 0; word < 32; ++word) {
            mixed |= word_of(mix[word / 4], word % 4) & (0U - (word == access % 32));
        }
        const u32 page = remainder_of(fnv(access ^ salt, mixed), job.pages);
        pages[access] = page;
        ADIT_GLOBAL const u32x4* first = page_vector(memory->chunks, job, dataset, page, 0);
        ADIT_UNROLL
        for (u32 vector = 0; vector < ADIT_PAGE_VECTORS; ++vector) {
            mix[vector] = fnv4(mix[vector], first[vector]);
        }
    }
}
