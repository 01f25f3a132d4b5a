// The ProgPoW hash, for search.h. A thread does both Keccaks of one nonce. Between them, a group of eight
// threads mixes its nonces one at a time. Thread t is lanes t and t + 8: it then has two reads in flight,
// does once what all lanes do alike, and holds both halves of word t of the mix hash.

#define ADIT_SEARCH ADIT_ENTRY(kawpow_search)
#define ADIT_SPLIT_SEARCH ADIT_ENTRY(kawpow_search_split)

#define ADIT_GROUP 8
#define ADIT_REGISTERS 32
#define ADIT_FNV_BASIS 0x811c9dc5U

// A variant uses the first ADIT_PROGPOW_REGISTERS registers, and pads its Keccak states with the characters
// of ADIT_PROGPOW_TAG. The defaults are KawPow's.
#ifdef ADIT_PROGPOW_ANY_VARIANT
// The host puts the numbers in place of these names in the PTX, and the assembler folds them as constants.
#define ADIT_PARAMETER(name)                                          \
    ({                                                                \
        u32 value;                                                    \
        __asm__("mov.u32 %0, ADIT_PROGPOW_" #name ";" : "=r"(value)); \
        value;                                                        \
    })
#define ADIT_TAG_PART(a, b, c) ADIT_PARAMETER(TAG_##a), ADIT_PARAMETER(TAG_##b), ADIT_PARAMETER(TAG_##c)
#define ADIT_PROGPOW_REGISTERS ADIT_PARAMETER(REGISTERS)
#define ADIT_PROGPOW_TAG                                                                              \
    ADIT_TAG_PART(0, 1, 2), ADIT_TAG_PART(3, 4, 5), ADIT_TAG_PART(6, 7, 8), ADIT_TAG_PART(9, 10, 11), \
        ADIT_TAG_PART(12, 13, 14)
#endif
#ifndef ADIT_PROGPOW_REGISTERS
#define ADIT_PROGPOW_REGISTERS ADIT_REGISTERS
#endif
#ifndef ADIT_PROGPOW_TAG
#define ADIT_PROGPOW_TAG 'r', 'A', 'V', 'E', 'N', 'C', 'O', 'I', 'N', 'K', 'A', 'W', 'P', 'O', 'W'
#endif

typedef struct {
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 table[ADIT_KAWPOW_TABLE_WORDS * ADIT_TABLE_COPIES] __attribute__((aligned(16)));
    u32 seeds[8 * ADIT_PARKED_ROW];
    u32 digests[8 * ADIT_PARKED_ROW];
    u32 exchange[ADIT_EXCHANGE_WORDS];
    u32 stopped;
} SearchMemory;

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {
    ADIT_GLOBAL const u32* words = (ADIT_GLOBAL const u32*)first_chunk;
    _Pragma("unroll 8") for (u32 first = 0; first < ADIT_KAWPOW_TABLE_WORDS; first += ADIT_THREADS) {
        const u32 index = first + thread_index();
        if (index < ADIT_KAWPOW_TABLE_WORDS) {
            const u32 word = words[index];
            ADIT_UNROLL
            for (u32 copy = 0; copy < ADIT_TABLE_COPIES; ++copy) {
                memory->table[index * ADIT_TABLE_COPIES + copy] = word;
            }
        }
    }
}

#ifdef ADIT_KAWPOW_SKELETON

// The host puts operations in place of this line of the PTX, which tells it the operands' names.
#define ADIT_FOUR(first) "+r"(x[first]), "+r"(x[first + 1]), "+r"(x[first + 2]), "+r"(x[first + 3])
#define ADIT_PLACE(marker, word0, word1, word2, word3, table)                                              \
    __asm__ __volatile__(marker                                                                            \
                         " %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15 %16 %17 %18 %19 %20 %21 " \
                         "%22 %23 %24 %25 %26 %27 %28 %29 %30 %31 %32 %33 %34 %35 %36 %37;"                \
                         : ADIT_FOUR(0), ADIT_FOUR(4), ADIT_FOUR(8), ADIT_FOUR(12), ADIT_FOUR(16),         \
                           ADIT_FOUR(20), ADIT_FOUR(24), ADIT_FOUR(28)                                     \
                         : "r"(word0), "r"(word1), "r"(word2), "r"(word3), "r"(table),                     \
                           "n"(4 * ADIT_TABLE_COPIES)                                                      \
                         : "memory")

ADIT_FUNCTION void run_steps(u32* x, ADIT_LOCAL const u32* table) {
    ADIT_PLACE("ADIT_KAWPOW_STEPS", 0, 0, 0, 0, local_address(table));
}

ADIT_FUNCTION void merge_words(u32* x, u32x4 words) {
    ADIT_PLACE("ADIT_KAWPOW_MERGES", words.x, words.y, words.z, words.w, 0);
}

#else

ADIT_FUNCTION u32 table_word(ADIT_LOCAL const u32* table, u32 selector) {
#ifdef ADIT_KAWPOW_WIDE
    // The lookup that the host prints into the wide skeleton. NVIDIA's OpenCL would take twice the
    // instructions for the address, which costs an H100 a seventh of its rate.
    u32 word;
    __asm__ __volatile__("dp2a.lo.u32.u32 %0, %1, %2, %3; ld.shared.u32 %0, [%0];"
                         : "=r"(word)
                         : "r"(selector << 4), "r"(4 * ADIT_TABLE_COPIES / 16), "r"((u32)(size_t)table)
                         : "memory");
    return word;
#else
    return table[selector % ADIT_KAWPOW_TABLE_WORDS * ADIT_TABLE_COPIES];
#endif
}

// The host defines ADIT_KAWPOW_STEPS and ADIT_KAWPOW_MERGES as the period's operations.
ADIT_FUNCTION void run_steps(u32* x, ADIT_LOCAL const u32* table) {
    u32 v;
    ADIT_KAWPOW_STEPS
}

ADIT_FUNCTION void merge_words(u32* x, u32x4 words) {
    u32 v;
    ADIT_KAWPOW_MERGES
}

#endif

// Left to itself, NVIDIA's assembler starts a read late or waits for it early. It moves neither across a
// loop, so the steps are put in one that it cannot know to run only once.
ADIT_FUNCTION bool opaque_false(u32 nonzero) {
#ifdef ADIT_PTX_ARCH
    u32 is_zero;
    __asm__ __volatile__("set.eq.u32.u32 %0, %1, 0;" : "=r"(is_zero) : "r"(nonzero));
    return is_zero != 0;
#else
    return false;
#endif
}

ADIT_FUNCTION u32 fnv1a(u32 a, u32 b) {
    return (a ^ b) * 0x01000193U;
}

// The registers are draws of KISS99, of whose four parts z and w are the same in every lane.
ADIT_FUNCTION void fill_lane(u32* x, u32 seed_low, u32 seed_high, u32 lane) {
    u32 z = fnv1a(ADIT_FNV_BASIS, seed_low);
    u32 w = fnv1a(z, seed_high);
    u32 shifter = fnv1a(w, lane);
    u32 congruent = fnv1a(shifter, lane);
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_REGISTERS; ++i) {
        z = 36969 * (z & 0xffff) + (z >> 16);
        w = 18000 * (w & 0xffff) + (w >> 16);
        shifter ^= shifter << 17;
        shifter ^= shifter >> 13;
        shifter ^= shifter << 5;
        congruent = 69069 * congruent + 1234567;
        x[i] = (((z << 16) + w) ^ congruent) + shifter;
    }
}

ADIT_FUNCTION u32 fold_lane(const u32* x) {
    u32 folded = ADIT_FNV_BASIS;
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_REGISTERS; ++i) {
        folded = i < ADIT_PROGPOW_REGISTERS ? fnv1a(folded, x[i]) : folded;
    }
    return folded;
}

// Turns the parked seed of the thread `owner` into its parked digest.
ADIT_FUNCTION void mix_hash(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u32 owner) {
    const u32 member = thread_index() % ADIT_GROUP;
    ADIT_LOCAL const u32* table = memory->table + thread_index() % ADIT_TABLE_COPIES;
    const u32 seed_low = memory->seeds[owner];
    const u32 seed_high = memory->seeds[ADIT_PARKED_ROW + owner];
    u32 low[ADIT_REGISTERS];
    u32 high[ADIT_REGISTERS];
    fill_lane(low, seed_low, seed_high, member);
    fill_lane(high, seed_low, seed_high, member + ADIT_GROUP);

    // In round r, lane r % 16 chooses the row, and lane l takes its vector (l ^ r) % 16. A row is two pages.
    ADIT_NO_UNROLL
    for (u32 first_round = 0; first_round < 64; first_round += 2 * ADIT_GROUP) {
        ADIT_UNROLL
        for (u32 upper = 0; upper < 2; ++upper) {
            ADIT_NO_UNROLL
            for (u32 source = 0; source < ADIT_GROUP; ++source) {
                u32 page = 2 * remainder_of(upper ? high[0] : low[0], job.pages);
                group_broadcast(memory->exchange, &page, 1, ADIT_GROUP, source);
                ADIT_GLOBAL const u32x4* row =
                    page_vector(memory->chunks, job, dataset, page, member ^ source);
                const u32x4 low_words = load_page(row + upper * ADIT_PAGE_VECTORS);
                const u32x4 high_words = load_page(row + (1 - upper) * ADIT_PAGE_VECTORS);
                ADIT_NO_UNROLL
                do {
                    run_steps(low, table);
                    run_steps(high, table);
                } while (opaque_false(job.pages.value));
                merge_words(low, low_words);
                merge_words(high, high_words);
            }
        }
    }
    memory->digests[member * ADIT_PARKED_ROW + owner] =
        fnv1a(fnv1a(ADIT_FNV_BASIS, fold_lane(low)), fold_lane(high));
}

// Fills the state from word `length` on, and permutes it.
ADIT_FUNCTION void pad_and_permute(u32* state, u32 length) {
    const u32 padding[15] = {ADIT_PROGPOW_TAG};
    ADIT_UNROLL
    for (u32 i = 0; i < 25; ++i) {
        if (i >= length) {
            state[i] = padding[i - length];
        }
    }
    keccak_permute(state);
}

ADIT_FUNCTION u64 hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    u32 state[25];
    ADIT_UNROLL
    for (u32 i = 0; i < 5; ++i) {
        const u64 pair = i < 4 ? job.header[i] : nonce;
        state[2 * i] = (u32)pair;
        state[2 * i + 1] = (u32)(pair >> 32);
    }
    pad_and_permute(state, 10);
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        memory->seeds[i * ADIT_PARKED_ROW + thread_index()] = state[i];
    }
    group_barrier();

    const u32 leader = thread_index() - thread_index() % ADIT_GROUP;
    ADIT_NO_UNROLL
    for (u32 done = 0; done < ADIT_GROUP; ++done) {
        mix_hash(memory, job, dataset, leader + done);
    }

    group_barrier();
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        state[i] = own_word(memory->seeds, i);
        state[8 + i] = own_word(memory->digests, i);
    }
    pad_and_permute(state, 16);
    return join_words(state[0], state[1]);
}
