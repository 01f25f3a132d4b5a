// The search loop that all algorithms share. The algorithm's file comes first and defines these:
// - SearchMemory, a block's local memory, with at least chunks and stopped;
// - begin_search(), which a block barrier follows;
// - hash_nonce(), which leaves the mix hash in the first 8 rows of parked_words();
// - if it defines ADIT_GIVES_HINTS, trace_pages(), which lists the pages that a nonce's hash reads.

#define ADIT_SEARCH_PARAMETERS \
    SearchJob job, ADIT_GLOBAL SearchResults *results, ADIT_GLOBAL volatile u32 *stop

ADIT_FUNCTION void record_hit(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                              ADIT_GLOBAL SearchResults* results, u64 nonce, bool is_share) {
    const u32 place = atomic_add32(&results->counts.hits, 1) - job.earlier_hits;
    if (place < ADIT_RESULT_HITS) {
        results->hits[place].nonce = nonce;
        ADIT_UNROLL
        for (u32 word = 0; word < 8; ++word) {
            results->hits[place].mix_hash[word] = own_word(parked_words(memory), word);
        }
    }
#ifdef ADIT_GIVES_HINTS
    // The last hint is kept for a share, which may come after many other hits.
    if (place < (is_share ? ADIT_RESULT_HITS : ADIT_RESULT_HINTS - 1)) {
        const u32 hint = atomic_add32(&results->counts.hints, 1) - job.earlier_hints;
        if (hint < ADIT_RESULT_HINTS) {
            results->hints[hint].nonce = nonce;
            trace_pages(memory, job, dataset, nonce, results->hints[hint].pages);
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

// One addition for the block spares the memory an atomic for each thread.
ADIT_FUNCTION void count_abandoned(ADIT_LOCAL u32* counts, ADIT_GLOBAL SearchResults* results, u32 own) {
    counts[thread_index()] = own;
    block_barrier();
    if (thread_index() == 0) {
        u32 sum = 0;
        for (u32 thread = 0; thread < ADIT_THREADS; ++thread) {
            sum += counts[thread];
        }
        atomic_add32(&results->counts.abandoned, sum);
    }
}

ADIT_FUNCTION void search(ADIT_LOCAL SearchMemory* memory, SearchJob job, PageSource dataset,
                          ADIT_GLOBAL SearchResults* results, ADIT_GLOBAL volatile u32* stop) {
    begin_search(memory, dataset.whole);
    u32 abandoned = 0;
    ADIT_NO_UNROLL
    for (u32 first = block_index() * ADIT_THREADS; first < job.count; first += block_count() * ADIT_THREADS) {
        if (must_stop(memory, stop, job.ticket)) {
            break;
        }
        // Threads past the count still work, because their group needs them. They only report nothing.
        const u32 offset = first + thread_index();
        const Hash hash = hash_nonce(memory, job, dataset, job.first_nonce + offset);
        const u64 top = join_words(swap_bytes((u32)(hash.start >> 32)), swap_bytes((u32)hash.start));
        abandoned += hash.is_abandoned && offset < job.count;
        if (top <= job.boundary && offset < job.count && !hash.is_abandoned) {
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
    if (dataset.is_partial) {
        count_abandoned(parked_words(memory), results, abandoned);
    }
}
