// The search loop that all algorithms share. The algorithm's file comes first and defines these:
// - ADIT_SEARCH and ADIT_SPLIT_SEARCH, the entry points' names;
// - SearchMemory, a block's local memory, with at least chunks, digests and stopped;
// - begin_search(), which a block barrier follows;
// - hash_nonce(), which returns the first 8 bytes of the final hash and leaves the mix hash parked in
//   digests;
// - if it defines ADIT_GIVES_HINTS, trace_pages(), which lists the pages that the last hash_nonce() read.

ADIT_FUNCTION u32 swap_bytes(u32 word) {
    return (word << 24) | ((word & 0xff00U) << 8) | ((word >> 8) & 0xff00U) | (word >> 24);
}

ADIT_FUNCTION void record_hit(ADIT_LOCAL const SearchMemory* memory, SearchJob job, PageSource dataset,
                              ADIT_GLOBAL SearchResults* results, u64 nonce, bool is_share) {
    const u32 place = atomic_add32(&results->counts.hits, 1) - job.earlier_hits;
    if (place < ADIT_RESULT_HITS) {
        results->hits[place].nonce = nonce;
        ADIT_UNROLL
        for (u32 word = 0; word < 8; ++word) {
            results->hits[place].mix_hash[word] = own_word(memory->digests, word);
        }
    }
#ifdef ADIT_GIVES_HINTS
    // The last hint is kept for a share, which may come after many other hits.
    if (place < (is_share ? ADIT_RESULT_HITS : ADIT_RESULT_HINTS - 1)) {
        const u32 hint = atomic_add32(&results->counts.hints, 1) - job.earlier_hints;
        if (hint < ADIT_RESULT_HINTS) {
            results->hints[hint].nonce = nonce;
            trace_pages(memory, job, dataset, results->hints[hint].pages);
        }
    }
#endif
}

// One thread decides for the block, which must stop or go on as a whole.
ADIT_FUNCTION bool must_stop(ADIT_LOCAL SearchMemory* memory, ADIT_GLOBAL volatile u32* stop, u32 ticket) {
    block_barrier();
    if (thread_index() == 0) {
        memory->stopped = *stop == ticket;
    }
    block_barrier();
    return memory->stopped != 0;
}

ADIT_FUNCTION void search(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                          ADIT_GLOBAL SearchResults* results, ADIT_GLOBAL volatile u32* stop) {
    begin_search(memory, dataset.whole);
    ADIT_NO_UNROLL
    for (u32 first = block_index() * ADIT_THREADS; first < job.count; first += block_count() * ADIT_THREADS) {
        if (must_stop(memory, stop, job.ticket)) {
            break;
        }
        // Threads past the count still work, because their group needs them. They only report nothing.
        const u32 offset = first + thread_index();
        const u64 start = hash_nonce(memory, job, dataset, job.first_nonce + offset);
        const u64 top = join_words(swap_bytes((u32)(start >> 32)), swap_bytes((u32)start));
        if (top <= job.boundary && offset < job.count) {
            const bool is_share = top <= job.share_boundary;
            if (is_share) {
                *stop = job.ticket;
            }
            record_hit(memory, job, dataset, results, job.first_nonce + offset, is_share);
        }
        if (thread_index() == 0) {
            const u32 left = job.count - first;
            atomic_add32(&results->counts.hashes, left < ADIT_THREADS ? left : ADIT_THREADS);
        }
    }
}

#define ADIT_DEFINE_SEARCHES(whole_name, split_name, in_flight)                                   \
    ADIT_KERNEL(ADIT_THREADS)                                                                     \
    whole_name(SearchJob job, ADIT_GLOBAL SearchResults* results, ADIT_GLOBAL volatile u32* stop, \
               Chunk whole) {                                                                     \
        ADIT_SHARED SearchMemory memory;                                                          \
        const PageSource dataset = {whole, false, in_flight};                                     \
        search(&memory, job, dataset, results, stop);                                             \
    }                                                                                             \
    ADIT_KERNEL(ADIT_THREADS)                                                                     \
    split_name(SearchJob job, ADIT_GLOBAL SearchResults* results, ADIT_GLOBAL volatile u32* stop, \
               ADIT_CHUNK_PARAMETERS) {                                                           \
        ADIT_SHARED SearchMemory memory;                                                          \
        fill_chunk_table(memory.chunks, ADIT_CHUNK_ARGUMENTS);                                    \
        const PageSource dataset = {c0, true, in_flight};                                         \
        search(&memory, job, dataset, results, stop);                                             \
    }

ADIT_DEFINE_SEARCHES(ADIT_SEARCH, ADIT_SPLIT_SEARCH, 4)
