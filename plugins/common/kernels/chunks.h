// A dataset spread over several buffers. OpenCL 1.2 has no pointers in global memory, so each buffer is an
// argument, and a block copies them to a table in local memory.

typedef ADIT_GLOBAL const u32x4* Chunk;

#define ADIT_CHUNK_PARAMETERS                                                                           \
    Chunk c0, Chunk c1, Chunk c2, Chunk c3, Chunk c4, Chunk c5, Chunk c6, Chunk c7, Chunk c8, Chunk c9, \
        Chunk c10, Chunk c11, Chunk c12, Chunk c13, Chunk c14, Chunk c15
#define ADIT_CHUNK_ARGUMENTS c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15

ADIT_FUNCTION void fill_chunk_table(ADIT_LOCAL Chunk* table, ADIT_CHUNK_PARAMETERS) {
    if (thread_index() == 0) {
        const Chunk chunks[ADIT_MAX_CHUNKS] = {ADIT_CHUNK_ARGUMENTS};
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_MAX_CHUNKS; ++i) {
            table[i] = chunks[i];
        }
    }
    block_barrier();
}

ADIT_FUNCTION ADIT_GLOBAL const u32x4* page_in_chunks(ADIT_LOCAL const Chunk* table, Divisor chunk_pages,
                                                      u32 page) {
    const u32 chunk = quotient_of(page, chunk_pages);
    return table[chunk] + (u64)(page - chunk * chunk_pages.value) * ADIT_PAGE_VECTORS;
}

// `split`, `in_flight` and whether pages are missing are constants of each entry point, so that a whole
// dataset pays for neither chunks nor missing pages, and the loops over hashes unroll.
typedef struct {
    Chunk whole;  // or the first chunk
    bool split;
    u32 in_flight;  // Ethash hashes that a group of lanes mixes side by side
    bool is_partial;
    PartialJob part;
    Chunk missing;  // the pages from part.held_pages on, in the host's memory
} PageSource;

// Finds the page that a hash reads next. Once a hash is abandoned, its reads cost the memory nothing.
ADIT_FUNCTION Chunk locate_page(ADIT_LOCAL const Chunk* table, SearchJob job, PageSource dataset, u32 page,
                                bool* is_abandoned) {
    const bool is_missing = dataset.is_partial && page >= dataset.part.held_pages;
    const bool fetches = is_missing && dataset.part.on_missing == ADIT_FETCH_MISSING;
    *is_abandoned |= is_missing && !fetches;
    const u32 held = fetches || *is_abandoned ? page % ADIT_STAND_IN_PAGES : page;
    Chunk on_card = dataset.split ? page_in_chunks(table, job.chunk_pages, held)
                                  : dataset.whole + (u64)held * ADIT_PAGE_VECTORS;
    return fetches ? dataset.missing + (u64)(page - dataset.part.held_pages) * ADIT_PAGE_VECTORS : on_card;
}

typedef struct {
    u64 start;  // the first 8 bytes of the final hash
    bool is_abandoned;
} Hash;
