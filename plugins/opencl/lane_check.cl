// Counts the threads whose lane exchange is right. A fast exchange assumes that adjacent threads share a wave
// or a subgroup, which OpenCL does not promise.
ADIT_KERNEL(ADIT_BLOCK_THREADS)
adit_check_lanes(ADIT_GLOBAL u32* right_threads) {
    ADIT_SHARED u32 exchange[ADIT_EXCHANGE_WORDS];
    u32 faults = 0;
    ADIT_LANE_LOOP
    for (u32 source = 0; source < 8; ++source) {
        u32 of_four = thread_index();
        u32 of_eight = thread_index();
        group_broadcast(exchange, &of_four, 1, 4, source % 4);
        group_broadcast(exchange, &of_eight, 1, 8, source);
        faults |= of_four ^ (thread_index() / 4 * 4 + source % 4);
        faults |= of_eight ^ (thread_index() / 8 * 8 + source);
    }
    if (faults == 0) {
        atomic_add32(right_threads, 1);
    }
}
