// How a thread has its group of lanes read a record of the dataset together.

// A record is what a hash reads at once: a page, or a part of one.
ADIT_FUNCTION Chunk locate_record(ADIT_LOCAL const Chunk* table, SearchJob job, PageSource dataset,
                                  u32 record, u32 record_vectors, bool* is_abandoned) {
    const u32 in_page = ADIT_PAGE_VECTORS / record_vectors;
    return locate_page(table, job, dataset, record / in_page, is_abandoned) +
           record % in_page * record_vectors;
}

// The record that each thread asks its group to read. In a whole dataset its number is enough.
typedef union {
    u32 numbers[ADIT_THREADS];
    Chunk addresses[ADIT_THREADS];
} __attribute__((aligned(16))) Reads;

// A group_barrier() must come between this and offered_vector(), in both directions.
ADIT_FUNCTION void offer_read(ADIT_LOCAL Reads* reads, ADIT_LOCAL const Chunk* table, SearchJob job,
                              PageSource dataset, u32 record, u32 record_vectors, bool* is_abandoned) {
    if (dataset.split) {
        reads->addresses[thread_index()] =
            locate_record(table, job, dataset, record, record_vectors, is_abandoned);
    } else {
        reads->numbers[thread_index()] = record;
    }
}

// Finds a vector of the record that thread `first + nth` offered. With a constant nth, loads can be joined.
ADIT_FUNCTION Chunk offered_vector(ADIT_LOCAL const Reads* reads, PageSource dataset, u32 first, u32 nth,
                                   u32 record_vectors, u32 vector) {
    return dataset.split ? (reads->addresses + first)[nth] + vector
                         : dataset.whole + vector + (u64)(reads->numbers + first)[nth] * record_vectors;
}
