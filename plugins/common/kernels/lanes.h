// How the lanes of a group, which are adjacent threads of a block, hand data to each other. Every thread of
// the block must reach each call.

#ifndef ADIT_THREADS
#define ADIT_THREADS ADIT_BLOCK_THREADS
#endif

#ifdef ADIT_HAS_LANE_BROADCAST
#define ADIT_EXCHANGE_WORDS 1
#else
#define ADIT_EXCHANGE_WORDS ADIT_THREADS

ADIT_FUNCTION void group_barrier(void) {
    block_barrier();
}
#endif

// Gives each of a group's lanes the values of its lane `source`. count is at most lanes.
ADIT_FUNCTION void group_broadcast(ADIT_LOCAL u32* exchange, u32* values, u32 count, u32 lanes, u32 source) {
    if (lanes == 1) {
        return;
    }
#ifdef ADIT_HAS_LANE_BROADCAST
    ADIT_UNROLL
    for (u32 i = 0; i < count; ++i) {
        values[i] = lane_broadcast(values[i], lanes, source);
    }
#else
    const u32 leader = thread_index() & ~(lanes - 1);
    if (thread_index() == leader + source) {
        ADIT_UNROLL
        for (u32 i = 0; i < count; ++i) {
            exchange[leader + i] = values[i];
        }
    }
    block_barrier();
    ADIT_UNROLL
    for (u32 i = 0; i < count; ++i) {
        values[i] = exchange[leader + i];
    }
    block_barrier();
#endif
}

// A thread computes Keccak alone and mixes with its group. Between the two, its words are stored ("parked")
// in local memory, with a column for each thread and a row for each word. The row length is odd, and the same
// word of the four vectors lies in adjacent rows, so no access meets a bank conflict.
#define ADIT_PARKED_ROW (ADIT_THREADS + 1)
#define ADIT_PARKED_ITEM_WORDS (16 * ADIT_PARKED_ROW)

ADIT_FUNCTION u32 own_word(ADIT_LOCAL const u32* parked, u32 row) {
    return parked[row * ADIT_PARKED_ROW + thread_index()];
}

ADIT_FUNCTION void park_vector(ADIT_LOCAL u32* parked, u32 owner, u32 vector, u32x4 value) {
    ADIT_UNROLL
    for (u32 word = 0; word < 4; ++word) {
        parked[(4 * word + vector) * ADIT_PARKED_ROW + owner] = word_of(value, word);
    }
}

ADIT_FUNCTION u32x4 parked_vector(ADIT_LOCAL const u32* parked, u32 owner, u32 vector) {
    ADIT_LOCAL const u32* first = parked + vector * ADIT_PARKED_ROW + owner;
    u32x4 value;
    value.x = first[0];
    value.y = first[4 * ADIT_PARKED_ROW];
    value.z = first[8 * ADIT_PARKED_ROW];
    value.w = first[12 * ADIT_PARKED_ROW];
    return value;
}

// Parks the first 64 bytes of the thread's Keccak state.
ADIT_FUNCTION void park_state(ADIT_LOCAL u32* parked, const u64* state) {
    ADIT_UNROLL
    for (u32 vector = 0; vector < ADIT_ITEM_VECTORS; ++vector) {
        park_vector(parked, thread_index(), vector, split_words(state[2 * vector], state[2 * vector + 1]));
    }
}

ADIT_FUNCTION void unpark_state(ADIT_LOCAL const u32* parked, u64* state) {
    ADIT_UNROLL
    for (u32 vector = 0; vector < ADIT_ITEM_VECTORS; ++vector) {
        const u32x4 value = parked_vector(parked, thread_index(), vector);
        state[2 * vector] = join_words(value.x, value.y);
        state[2 * vector + 1] = join_words(value.z, value.w);
    }
}
