// The Ethash search with twice the hashes in flight. That hides more of the memory's latency and leaves
// registers for fewer blocks, so the host times both on each card.

ADIT_DEFINE_SEARCHES(ADIT_ENTRY(ethash_search_8), ADIT_ENTRY(ethash_search_8_split), 8)
