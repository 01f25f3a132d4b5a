// Builds dataset items. A thread does both Keccaks of one item. Between them, a group of four lanes mixes
// its four items side by side, so that each parent is one 64-byte read.

#define ADIT_ITEM_LANES ADIT_ITEM_VECTORS

ADIT_FUNCTION void mix_parents(ADIT_LOCAL u32* parked, ADIT_LOCAL u32* exchange,
                               ADIT_GLOBAL const u32x4* light, BuildJob job, u32 own_item) {
    const u32 lane = thread_index() % ADIT_ITEM_LANES;
    const u32 leader = thread_index() - lane;
    const u64 policy = light_policy(light, job.cached_items, job.light_items.value);

    u32x4 mixes[ADIT_ITEM_LANES];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_ITEM_LANES; ++i) {
        mixes[i] = parked_vector(parked, leader + i, lane);
    }

    ADIT_NO_UNROLL
    for (u32 first_parent = 0; first_parent < job.parents; first_parent += 16) {
        ADIT_LANE_LOOP
        for (u32 source = 0; source < ADIT_ITEM_LANES; ++source) {
            ADIT_UNROLL
            for (u32 word = 0; word < 4; ++word) {
                const u32 parent = first_parent + 4 * source + word;
                u32 indices[ADIT_ITEM_LANES];
                ADIT_UNROLL
                for (u32 i = 0; i < ADIT_ITEM_LANES; ++i) {
                    const u32 item = own_item - lane + i;
                    indices[i] = remainder_of(fnv(item ^ parent, word_of(mixes[i], word)), job.light_items);
                }
                group_broadcast(exchange, indices, ADIT_ITEM_LANES, ADIT_ITEM_LANES, source);
                ADIT_UNROLL
                for (u32 i = 0; i < ADIT_ITEM_LANES; ++i) {
                    mixes[i] = fnv4(mixes[i],
                                    load_light(light + lane + (u64)indices[i] * ADIT_ITEM_VECTORS, policy));
                }
            }
        }
    }

    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_ITEM_LANES; ++i) {
        park_vector(parked, leader + i, lane, mixes[i]);
    }
}

ADIT_KERNEL(ADIT_BLOCK_THREADS)
ADIT_ENTRY(build_dataset)(BuildJob job, ADIT_GLOBAL const u32x4* light, ADIT_GLOBAL u32x4* chunk) {
    ADIT_SHARED u32 parked[ADIT_PARKED_ITEM_WORDS];
    ADIT_SHARED u32 exchange[ADIT_EXCHANGE_WORDS];

    // Threads past the count still work, because their group needs them. They only store nothing.
    const u32 offset = block_index() * ADIT_BLOCK_THREADS + thread_index();
    const u32 item = job.first_item + offset;

    u64 state[25];
    ADIT_GLOBAL const u32x4* start = light + (u64)remainder_of(item, job.light_items) * ADIT_ITEM_VECTORS;
    ADIT_UNROLL
    for (u32 vector = 0; vector < ADIT_ITEM_VECTORS; ++vector) {
        const u32x4 value = start[vector];
        state[2 * vector] = join_words(value.x, value.y);
        state[2 * vector + 1] = join_words(value.z, value.w);
    }
    state[0] ^= item;
    keccak_hash(state, 8, ADIT_KECCAK512_RATE);

    park_state(parked, state);
    group_barrier();
    mix_parents(parked, exchange, light, job, item);
    group_barrier();
    unpark_state(parked, state);

    keccak_hash(state, 8, ADIT_KECCAK512_RATE);
    if (offset < job.count) {
        ADIT_GLOBAL u32x4* target = chunk + (u64)(item - job.chunk_first_item) * ADIT_ITEM_VECTORS;
        ADIT_UNROLL
        for (u32 vector = 0; vector < ADIT_ITEM_VECTORS; ++vector) {
            store_item(target + vector, split_words(state[2 * vector], state[2 * vector + 1]));
        }
    }
}
