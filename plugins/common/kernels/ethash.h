// The Ethash hash, for search.h. A thread does both Keccaks of one nonce, and finds each page that its hash
// reads. A group of lanes mixes its nonces a few at a time, so that each page is one 128-byte read and
// several are in flight.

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

// It is small enough for three waves on each SIMD of a GCN card.
typedef struct {
    u32 words[ADIT_THREADS] __attribute__((aligned(16)));  // what a lane hands to the owner of each hash
    Reads pages;                                           // what each owner hands to its group
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 parked[ADIT_PARKED_ITEM_WORDS];
    u32 stopped;
} SearchMemory;

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {}

ADIT_FUNCTION ADIT_LOCAL u32* parked_words(ADIT_LOCAL SearchMemory* memory) {
    return memory->parked;
}

// Lane `source` gives one of its values to each of the threads from first_owner on, which return it. A
// group_barrier() must come between two calls.
ADIT_FUNCTION u32 hand_to_owners(ADIT_LOCAL SearchMemory* memory, const u32* values, u32 count,
                                 u32 first_owner, u32 source) {
    if (thread_index() % ADIT_HASH_LANES == source) {
        ADIT_UNROLL
        for (u32 i = 0; i < count; ++i) {
            (memory->words + first_owner)[i] = values[i];
        }
    }
    group_barrier();
    return memory->words[thread_index()];
}

// Mixes the page that each of the threads from first_owner on gives into that thread's hash.
ADIT_FUNCTION void mix_pages(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                             u32 first_owner, u32 own_page, bool* is_abandoned, u32x4* mixes) {
    offer_read(&memory->pages, memory->chunks, job, dataset, own_page, ADIT_PAGE_VECTORS, is_abandoned);
    group_barrier();

    const u32 lane = thread_index() % ADIT_HASH_LANES;
    Chunk starts[ADIT_HASH_LANES];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
        starts[i] = offered_vector(&memory->pages, dataset, first_owner, i, ADIT_PAGE_VECTORS, lane);
    }
    u32x4 vectors[ADIT_PAGE_VECTORS];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset) * ADIT_LANE_VECTORS; ++i) {
        vectors[i] = load_page(starts[i / ADIT_LANE_VECTORS] + i % ADIT_LANE_VECTORS * ADIT_HASH_LANES);
    }
    schedule_barrier();
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset) * ADIT_LANE_VECTORS; ++i) {
        mixes[i] = computed_here(fnv4(mixes[i], vectors[i]));
    }
}

// Mixes the parked seeds of the threads from first_owner on, and gives each of those its digest. The
// group's other threads find pages too, which nobody reads. Returns whether the hash was abandoned.
ADIT_FUNCTION bool mix_hashes(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                              u32 first_owner, u32* digest) {
    const u32 lane = thread_index() % ADIT_HASH_LANES;
    const u32 salt = own_word(memory->parked, 0);
    u32x4 mixes[ADIT_PAGE_VECTORS];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset) * ADIT_LANE_VECTORS; ++i) {
        const u32 vector = (lane + i % ADIT_LANE_VECTORS * ADIT_HASH_LANES) % ADIT_ITEM_VECTORS;
        mixes[i] = parked_vector(memory->parked, first_owner + i / ADIT_LANE_VECTORS, vector);
    }

    bool is_abandoned = false;
    u32 values[ADIT_HASH_LANES];
    ADIT_NO_UNROLL
    for (u32 first_access = 0; first_access < 64; first_access += 32) {
        ADIT_UNROLL
        for (u32 held = 0; held < ADIT_LANE_VECTORS; ++held) {
            ADIT_NO_UNROLL
            for (u32 source = 0; source < ADIT_HASH_LANES; ++source) {
                ADIT_UNROLL
                for (u32 word = 0; word < 4; ++word) {
                    const u32 access = first_access + 4 * (source + held * ADIT_HASH_LANES) + word;
                    ADIT_UNROLL
                    for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
                        values[i] = word_of(mixes[i * ADIT_LANE_VECTORS + held], word);
                    }
                    const u32 mixed =
                        hand_to_owners(memory, values, ADIT_IN_FLIGHT(dataset), first_owner, source);
                    mix_pages(memory, job, dataset, first_owner,
                              remainder_of(fnv(access ^ salt, mixed), job.pages), &is_abandoned, mixes);
                }
            }
        }
    }

    const bool is_owner = thread_index() - first_owner < ADIT_IN_FLIGHT(dataset);
    ADIT_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_IN_FLIGHT(dataset); ++i) {
            const u32x4 part = mixes[i * ADIT_LANE_VECTORS + word / ADIT_HASH_LANES];
            values[i] = fnv(fnv(fnv(part.x, part.y), part.z), part.w);
        }
        const u32 folded =
            hand_to_owners(memory, values, ADIT_IN_FLIGHT(dataset), first_owner, word % ADIT_HASH_LANES);
        digest[word] = is_owner || ADIT_IN_FLIGHT(dataset) == ADIT_HASH_LANES ? folded : digest[word];
        group_barrier();
    }
    return is_owner && is_abandoned;
}

ADIT_FUNCTION void compute_seed(u64* state, SearchJob job, u64 nonce) {
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        state[i] = job.header[i];
    }
    state[4] = nonce;
    keccak_hash(state, 5, ADIT_KECCAK512_RATE);
}

ADIT_FUNCTION Hash hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    u64 state[25];
    compute_seed(state, job, nonce);
    park_state(memory->parked, state);
    group_barrier();

    Hash hash = {0, false};
    u32 digest[8] = {0};
    const u32 leader = thread_index() - thread_index() % ADIT_HASH_LANES;
    ADIT_NO_UNROLL
    for (u32 done = 0; done < ADIT_HASH_LANES; done += ADIT_IN_FLIGHT(dataset)) {
        hash.is_abandoned |= mix_hashes(memory, job, dataset, leader + done, digest);
    }

    unpark_state(memory->parked, state);
    ADIT_UNROLL
    for (u32 word = 0; word < 8; ++word) {
        memory->parked[word * ADIT_PARKED_ROW + thread_index()] = digest[word];
    }
    ADIT_UNROLL
    for (u32 i = 0; i < 4; ++i) {
        state[8 + i] = join_words(digest[2 * i], digest[2 * i + 1]);
    }
    keccak_hash(state, 12, ADIT_KECCAK256_RATE);
    hash.start = state[0];
    return hash;
}

// Hits are rare, so their thread walks the pages again alone, and the search itself keeps no list.
ADIT_FUNCTION void trace_pages(ADIT_LOCAL const SearchMemory* memory, SearchJob job, PageSource dataset,
                               u64 nonce, ADIT_GLOBAL u32* pages) {
    u64 seed[25];
    compute_seed(seed, job, nonce);
    u32x4 mix[ADIT_PAGE_VECTORS];
    ADIT_UNROLL
    for (u32 vector = 0; vector < ADIT_PAGE_VECTORS; ++vector) {
        mix[vector] = split_words(seed[2 * vector % 8], seed[2 * vector % 8 + 1]);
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
        bool is_abandoned = false;
        Chunk first = locate_page(memory->chunks, job, dataset, page, &is_abandoned);
        ADIT_UNROLL
        for (u32 vector = 0; vector < ADIT_PAGE_VECTORS; ++vector) {
            mix[vector] = fnv4(mix[vector], first[vector]);
        }
    }
}
