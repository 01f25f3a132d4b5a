// Kernels that measure a device. Each stores a word only if its result has one particular value, which
// keeps the compiler from dropping the work.

#ifndef ADIT_PROBE_IN_FLIGHT
#define ADIT_PROBE_IN_FLIGHT 8
#endif

// MurmurHash3's finaliser.
ADIT_FUNCTION u32 scramble(u32 word) {
    word = (word ^ (word >> 16)) * 0x85ebca6bU;
    word = (word ^ (word >> 13)) * 0xc2b2ae35U;
    return word ^ (word >> 16);
}

// Memory that is all zeros can be faster to read than a dataset.
ADIT_KERNEL(ADIT_BLOCK_THREADS)
ADIT_ENTRY(probe_fill)(u64 vectors, ADIT_GLOBAL u32x4* chunk) {
    ADIT_NO_UNROLL
    for (u64 i = block_index() * ADIT_BLOCK_THREADS + thread_index(); i < vectors;
         i += block_count() * ADIT_BLOCK_THREADS) {
        u32x4 noise;
        noise.x = scramble((u32)i);
        noise.y = scramble(noise.x);
        noise.z = scramble(noise.y);
        noise.w = scramble(noise.z);
        chunk[i] = noise;
    }
}

// Adjacent threads read one record together. No address depends on a read, so only the memory sets the pace.
ADIT_FUNCTION void read_records(ADIT_LOCAL const Chunk* table, ReadProbeJob job, ADIT_GLOBAL u32* sink,
                                bool are_elements) {
    const u32 thread = block_index() * ADIT_BLOCK_THREADS + thread_index();
    const u32 lane =
        thread & ((are_elements ? ADIT_ELEMENT_VECTORS : ADIT_PAGE_VECTORS << job.record_shift) - 1);
    u32 random = scramble((thread - lane) ^ scramble(job.salt));
    u32 sum = 0;
    ADIT_NO_UNROLL
    for (u32 done = 0; done < ADIT_PROBE_READS; done += ADIT_PROBE_IN_FLIGHT) {
        u32x4 values[ADIT_PROBE_IN_FLIGHT];
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_PROBE_IN_FLIGHT; ++i) {
            random = random * 747796405U + 2891336453U;
            const u32 record = multiply_high(random, job.records);
            const u32 in_page = ADIT_PAGE_VECTORS / ADIT_ELEMENT_VECTORS;
            const u32 page = are_elements ? record / in_page : record << job.record_shift;
            const u32 vector = are_elements ? record % in_page * ADIT_ELEMENT_VECTORS + lane : lane;
            values[i] = load_page(page_in_chunks(table, job.chunk_pages, page) + vector);
        }
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_PROBE_IN_FLIGHT; ++i) {
            sum ^= values[i].x ^ values[i].y ^ values[i].z ^ values[i].w;
        }
    }
    if (sum == job.salt) {
        atomic_add32(sink, 1);
    }
}

#define ADIT_DEFINE_READ_PROBE(name, are_elements)                                                         \
    ADIT_KERNEL(ADIT_BLOCK_THREADS) name(ReadProbeJob job, ADIT_GLOBAL u32* sink, ADIT_CHUNK_PARAMETERS) { \
        ADIT_SHARED Chunk table[ADIT_MAX_CHUNKS];                                                          \
        fill_chunk_table(table, ADIT_CHUNK_ARGUMENTS);                                                     \
        read_records(table, job, sink, are_elements);                                                      \
    }

ADIT_DEFINE_READ_PROBE(ADIT_ENTRY(probe_reads), false)
ADIT_DEFINE_READ_PROBE(ADIT_ENTRY(probe_element_reads), true)

ADIT_KERNEL(ADIT_INTEGER_PROBE_THREADS)
ADIT_ENTRY(probe_integers)(u32 rounds, u32 working_threads, ADIT_GLOBAL u32* sink) {
    if (thread_index() >= working_threads) {
        return;
    }
    u32 chains[ADIT_PROBE_CHAINS];
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_PROBE_CHAINS; ++i) {
        chains[i] = scramble(thread_index() + block_index() + i);
    }
    _Pragma("unroll 8") for (u32 done = 0; done < rounds; ++done) {
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_PROBE_CHAINS; ++i) {
            chains[i] = fnv(chains[i], rounds);
        }
    }
    u32 sum = 0;
    ADIT_UNROLL
    for (u32 i = 0; i < ADIT_PROBE_CHAINS; ++i) {
        sum += chains[i];
    }
    if (sum == rounds) {
        atomic_add32(sink, 1);
    }
}
