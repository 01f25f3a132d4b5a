// The entry points of a search that has a module to itself. They take the same arguments, and each pays only
// for what its kind of dataset needs. The algorithm's SearchMemory has a member `extra`.

ADIT_FUNCTION void keep_job_extra(ADIT_LOCAL SearchMemory* memory, JobExtra extra) {
    if (thread_index() == 0) {
        ADIT_UNROLL
        for (u32 i = 0; i < ADIT_JOB_EXTRA_WORDS; ++i) {
            memory->extra.words[i] = extra.words[i];
        }
    }
}

#define ADIT_DEFINE_SEARCH(name, is_split, is_partial)                                                    \
    ADIT_KERNEL(ADIT_THREADS)                                                                             \
    name(ADIT_SEARCH_PARAMETERS, PartialJob part, Chunk missing, ADIT_CHUNK_PARAMETERS, JobExtra extra) { \
        ADIT_SHARED SearchMemory memory;                                                                  \
        keep_job_extra(&memory, extra);                                                                   \
        if (is_split) {                                                                                   \
            fill_chunk_table(memory.chunks, ADIT_CHUNK_ARGUMENTS);                                        \
        }                                                                                                 \
        const PageSource dataset = {c0, is_split, 0, is_partial, part, missing};                          \
        search(&memory, job, dataset, results, stop);                                                     \
    }

ADIT_DEFINE_SEARCH(ADIT_ENTRY(search), false, false)
ADIT_DEFINE_SEARCH(ADIT_ENTRY(search_split), true, false)
ADIT_DEFINE_SEARCH(ADIT_ENTRY(search_partial), true, true)
