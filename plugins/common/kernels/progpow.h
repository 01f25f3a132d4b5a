// The ProgPoW hash, for search.h. A thread does both Keccaks of one nonce. Between them, a group of threads
// mixes its nonces one at a time. A thread is one of the hash's 16 lanes, or two. With two it has two reads
// in flight and does once what all lanes do alike, but needs more registers.

#define ADIT_GROUP (16 / ADIT_PROGPOW_LANES)
#define ADIT_REGISTERS 32
#define ADIT_FNV_BASIS 0x811c9dc5U

// Random reads of the table meet bank conflicts. With several copies side by side, fewer lanes share each
// bank.
#define ADIT_TABLES_WORDS (ADIT_PROGPOW_TABLE_WORDS * ADIT_GIVEN(COPIES))

// NVIDIA's dot products find a word's place without the logic unit, which is the busiest. Their factors are
// bytes, so with two copies the table's 256 rows of 16 words must become 16 rows of 256.
#if defined(ADIT_PTX_ARCH) && ADIT_PTX_ARCH >= 610
#define ADIT_HAS_DOT_PRODUCTS
#define ADIT_TABLE_IS_TRANSPOSED (ADIT_GIVEN(COPIES) == 2)
#else
#define ADIT_TABLE_IS_TRANSPOSED false
#endif

// The digests are parked, and the seeds if there is room. Otherwise those stay in registers.
#define ADIT_PARKED_WORDS ((ADIT_GIVEN(PARKS_SEEDS) ? 16 : 8) * ADIT_PARKED_ROW)

typedef struct {
    Chunk chunks[ADIT_MAX_CHUNKS];
    u32 stopped;
    u32 exchange[ADIT_EXCHANGE_WORDS];
    // The tables, and then the parked words.
#ifdef ADIT_PROGPOW_SKELETON
    u32 words[] __attribute__((aligned(16)));
#else
    u32 words[ADIT_TABLES_WORDS + ADIT_PARKED_WORDS] __attribute__((aligned(16)));
#endif
} SearchMemory;

ADIT_FUNCTION ADIT_LOCAL u32* parked_words(ADIT_LOCAL SearchMemory* memory) {
    return memory->words + ADIT_TABLES_WORDS;
}

ADIT_FUNCTION void begin_search(ADIT_LOCAL SearchMemory* memory, Chunk first_chunk) {
    ADIT_GLOBAL const u32* words = (ADIT_GLOBAL const u32*)first_chunk;
    for (u32 index = thread_index(); index < ADIT_PROGPOW_TABLE_WORDS; index += ADIT_THREADS) {
        const u32 word = words[ADIT_TABLE_IS_TRANSPOSED ? index / 256 + index % 256 * 16 : index];
        for (u32 copy = 0; copy < ADIT_GIVEN(COPIES); ++copy) {
            memory->words[index * ADIT_GIVEN(COPIES) + copy] = word;
        }
    }
}

#ifdef ADIT_PROGPOW_SKELETON

// The host puts operations in place of this line of the PTX, which tells it the operands' names.
#define ADIT_FOUR(first) "+r"(x[first]), "+r"(x[first + 1]), "+r"(x[first + 2]), "+r"(x[first + 3])
#define ADIT_PLACE(marker, word0, word1, word2, word3, table)                                              \
    __asm__ __volatile__(marker                                                                            \
                         " %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15 %16 %17 %18 %19 %20 %21 " \
                         "%22 %23 %24 %25 %26 %27 %28 %29 %30 %31 %32 %33 %34 %35 %36;"                    \
                         : ADIT_FOUR(0), ADIT_FOUR(4), ADIT_FOUR(8), ADIT_FOUR(12), ADIT_FOUR(16),         \
                           ADIT_FOUR(20), ADIT_FOUR(24), ADIT_FOUR(28)                                     \
                         : "r"(word0), "r"(word1), "r"(word2), "r"(word3), "r"(table)                      \
                         : "memory")

ADIT_FUNCTION void run_steps(u32* x, ADIT_LOCAL const u32* table) {
    ADIT_PLACE("ADIT_PROGPOW_STEPS", 0, 0, 0, 0, local_address(table));
}

ADIT_FUNCTION void merge_words(u32* x, u32x4 words) {
    ADIT_PLACE("ADIT_PROGPOW_MERGES", words.x, words.y, words.z, words.w, 0);
}

#else

// The host prints the same lookups into a skeleton.
ADIT_FUNCTION u32 table_word(ADIT_LOCAL const u32* table, u32 selector) {
#if defined(ADIT_HAS_DOT_PRODUCTS) && ADIT_PROGPOW_COPIES > 1
    u32 word;
    __asm__ __volatile__(
#if ADIT_PROGPOW_COPIES == 2
        "dp4a.u32.u32 %0, %1, 0x880, %3;"
#else
        "dp2a.lo.u32.u32 %0, %1, %2, %3;"
#endif
        "ld.shared.u32 %0, [%0];"
        : "=r"(word)
        : "r"(selector << 4), "r"(ADIT_GIVEN(COPIES) / 4), "r"((u32)(size_t)table)
        : "memory");
    return word;
#elif defined(ADIT_PTX_ARCH) && ADIT_PTX_ARCH >= 700
    // From Volta to Ada a load scales its index by itself, unless the assembler moves the mask past the
    // scaling.
    __asm__("lop3.b32 %0, %1, 4095, 0, 0xc0;" : "=r"(selector) : "r"(selector));
    return table[selector];
#else
    return table[selector % ADIT_PROGPOW_TABLE_WORDS * ADIT_GIVEN(COPIES)];
#endif
}

// The host defines ADIT_PROGPOW_STEPS and ADIT_PROGPOW_MERGES as the period's operations.
ADIT_FUNCTION void run_steps(u32* x, ADIT_LOCAL const u32* table) {
    u32 v;
    ADIT_PROGPOW_STEPS
}

ADIT_FUNCTION void merge_words(u32* x, u32x4 words) {
    u32 v;
    ADIT_PROGPOW_MERGES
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

// The registers are draws of KISS99, of whose four parts z and w are the same in every lane. A thread's lanes
// are filled side by side, or a compiler would keep all those draws for the second.
ADIT_FUNCTION void fill_lanes(u32 lanes[][ADIT_REGISTERS], const u32* seed, u32 first_lane) {
    u32 z = fnv1a(ADIT_FNV_BASIS, seed[0]);
    u32 w = fnv1a(z, seed[1]);
    u32 shifters[ADIT_PROGPOW_LANES];
    u32 congruents[ADIT_PROGPOW_LANES];
    ADIT_UNROLL
    for (u32 lane = 0; lane < ADIT_PROGPOW_LANES; ++lane) {
        shifters[lane] = fnv1a(w, first_lane + lane * ADIT_GROUP);
        congruents[lane] = fnv1a(shifters[lane], first_lane + lane * ADIT_GROUP);
    }
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_REGISTERS; ++i) {
        z = 36969 * (z & 0xffff) + (z >> 16);
        w = 18000 * (w & 0xffff) + (w >> 16);
        ADIT_UNROLL
        for (u32 lane = 0; lane < ADIT_PROGPOW_LANES; ++lane) {
            shifters[lane] ^= shifters[lane] << 17;
            shifters[lane] ^= shifters[lane] >> 13;
            shifters[lane] ^= shifters[lane] << 5;
            congruents[lane] = 69069 * congruents[lane] + 1234567;
            lanes[lane][i] = (((z << 16) + w) ^ congruents[lane]) + shifters[lane];
        }
    }
}

ADIT_FUNCTION u32 fold_lane(const u32* x) {
    u32 folded = ADIT_FNV_BASIS;
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_REGISTERS; ++i) {
        folded = i < ADIT_GIVEN(REGISTERS) ? fnv1a(folded, x[i]) : folded;
    }
    return folded;
}

// Mixes the seed of the group's thread `owner`, and parks the digest for it. Thread t is lane t, and lane t +
// 8 if it is two. Returns whether the hash was abandoned.
ADIT_FUNCTION bool mix_hash(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                            const u32* own_seed, u32 owner) {
    const u32 member = thread_index() % ADIT_GROUP;
    ADIT_LOCAL const u32* table = memory->words + (thread_index() & (ADIT_GIVEN(COPIES) - 1));
    ADIT_LOCAL u32* column = parked_words(memory) + thread_index() - member + owner;
    u32 seed[2] = {own_seed[0], own_seed[1]};
    if (ADIT_GIVEN(PARKS_SEEDS)) {
        seed[0] = column[8 * ADIT_PARKED_ROW];
        seed[1] = column[9 * ADIT_PARKED_ROW];
    } else {
        group_broadcast(memory->exchange, seed, 2, ADIT_GROUP, owner);
    }
    u32 lanes[ADIT_PROGPOW_LANES][ADIT_REGISTERS];
    fill_lanes(lanes, seed, member);

    // In round r, lane r % 16 chooses the row, and lane l takes its vector (l ^ r) % 16. A row is two pages.
    bool is_abandoned = false;
    ADIT_NO_UNROLL
    for (u32 first_round = 0; first_round < ADIT_GIVEN(ROUNDS); first_round += 16) {
        ADIT_UNROLL
        for (u32 chooser = 0; chooser < ADIT_PROGPOW_LANES; ++chooser) {
            ADIT_NO_UNROLL
            for (u32 source = 0; source < ADIT_GROUP; ++source) {
                u32 page = 2 * remainder_of(lanes[chooser][0], job.pages);
                group_broadcast(memory->exchange, &page, 1, ADIT_GROUP, source);
                Chunk row =
                    locate_page(memory->chunks, job, dataset, page, &is_abandoned) + (member ^ source);
                u32x4 words[ADIT_PROGPOW_LANES];
                ADIT_UNROLL
                for (u32 lane = 0; lane < ADIT_PROGPOW_LANES; ++lane) {
                    words[lane] = load_page(row + (lane ^ chooser) * ADIT_GROUP);
                }
                schedule_barrier();
                ADIT_NO_UNROLL
                do {
                    ADIT_UNROLL
                    for (u32 lane = 0; lane < ADIT_PROGPOW_LANES; ++lane) {
                        run_steps(lanes[lane], table);
                    }
                } while (opaque_false(job.pages.value));
                schedule_barrier();
                ADIT_UNROLL
                for (u32 lane = 0; lane < ADIT_PROGPOW_LANES; ++lane) {
                    merge_words(lanes[lane], words[lane]);
                }
            }
        }
    }

    // Word w of the digest joins lanes w and w + 8.
    ADIT_LOCAL u32* word = column + member % 8 * ADIT_PARKED_ROW;
    const u32 folded = fold_lane(lanes[0]);
    const u32 first_half = fnv1a(ADIT_FNV_BASIS, folded);
#if ADIT_PROGPOW_LANES == 2
    *word = fnv1a(first_half, fold_lane(lanes[1]));
#else
    if (member < 8) {
        *word = first_half;
    }
    group_barrier();
    if (member >= 8) {
        *word = fnv1a(*word, folded);
    }
    group_barrier();  // PoCL 3.1 miscompiles a loop with barriers that ends in a branch by thread.
#endif
    return is_abandoned && member == owner;
}

ADIT_FUNCTION u32 header_word(SearchJob job, u32 index) {
    return (u32)(job.header[index / 2] >> (index % 2 * 32));
}

// The opening Keccak. It leaves the seed in the state's first 8 words, of which the bare form uses two.
ADIT_FUNCTION void open_hash(u32* state, SearchJob job, u64 nonce) {
    const u32 padding[15] = {ADIT_GIVEN(OPENING_0),  ADIT_GIVEN(OPENING_1),  ADIT_GIVEN(OPENING_2),
                             ADIT_GIVEN(OPENING_3),  ADIT_GIVEN(OPENING_4),  ADIT_GIVEN(OPENING_5),
                             ADIT_GIVEN(OPENING_6),  ADIT_GIVEN(OPENING_7),  ADIT_GIVEN(OPENING_8),
                             ADIT_GIVEN(OPENING_9),  ADIT_GIVEN(OPENING_10), ADIT_GIVEN(OPENING_11),
                             ADIT_GIVEN(OPENING_12), ADIT_GIVEN(OPENING_13), ADIT_GIVEN(OPENING_14)};
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        state[i] = header_word(job, i);
    }
    state[8] = (u32)nonce;
    state[9] = (u32)(nonce >> 32);
    ADIT_UNROLL
    for (u32 i = 0; i < 15; ++i) {
        state[10 + i] = padding[i];
    }
    keccak_permute(state);
    const u32 first = state[0];
    state[0] = ADIT_GIVEN(BARE) ? swap_bytes(state[1]) : first;
    state[1] = ADIT_GIVEN(BARE) ? swap_bytes(first) : state[1];
}

// The closing Keccak, which gives the start of the final hash. The bare form begins with the header.
ADIT_FUNCTION u64 close_hash(const u32* seed, SearchJob job, ADIT_LOCAL const u32* parked) {
    const u32 padding[9] = {ADIT_GIVEN(CLOSING_0), ADIT_GIVEN(CLOSING_1), ADIT_GIVEN(CLOSING_2),
                            ADIT_GIVEN(CLOSING_3), ADIT_GIVEN(CLOSING_4), ADIT_GIVEN(CLOSING_5),
                            ADIT_GIVEN(CLOSING_6), ADIT_GIVEN(CLOSING_7), ADIT_GIVEN(CLOSING_8)};
    u32 state[25];
    u32 bare[18];
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        state[i] = ADIT_GIVEN(PARKS_SEEDS) ? own_word(parked, 8 + i) : seed[i];
        state[8 + i] = own_word(parked, i);
        bare[i] = header_word(job, i);
        bare[10 + i] = state[8 + i];
    }
    bare[8] = state[0];
    bare[9] = state[1];
    ADIT_UNROLL
    for (u32 i = 0; i < 9; ++i) {
        state[16 + i] = padding[i];
    }
    ADIT_UNROLL
    for (u32 i = 0; i < 18; ++i) {
        state[i] = ADIT_GIVEN(BARE) ? bare[i] : state[i];
    }
    keccak_permute(state);
    return join_words(state[0], state[1]);
}

ADIT_FUNCTION Hash hash_nonce(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset, u64 nonce) {
    u32 seed[25];
    open_hash(seed, job, nonce);
    if (ADIT_GIVEN(PARKS_SEEDS)) {
        ADIT_UNROLL
        for (u32 i = 0; i < 8; ++i) {
            parked_words(memory)[(8 + i) * ADIT_PARKED_ROW + thread_index()] = seed[i];
        }
    }
    group_barrier();

    Hash hash = {0, false};
    ADIT_NO_UNROLL
    for (u32 owner = 0; owner < ADIT_GROUP; ++owner) {
        hash.is_abandoned |= mix_hash(memory, job, dataset, seed, owner);
    }

    group_barrier();
    hash.start = close_hash(seed, job, parked_words(memory));
    return hash;
}
