// The structs and constants that the host and the kernels share. README.md describes the entry points. A
// change that an existing kernel would misread needs a new version.

#define ADIT_KERNEL_VERSION 2
#define ADIT_ENTRY(name) adit_##name##_v2

#define ADIT_BLOCK_THREADS 128
#define ADIT_INTEGER_PROBE_THREADS 256
#define ADIT_PROGPOW_TABLE_WORDS 4096
#define ADIT_PROGPOW_MOST_THREADS 1024
#define ADIT_PROGPOW_OTHER_BYTES 144  // of local memory, beside the tables and the threads' own words
#define ADIT_STAND_IN_PAGES 64  // an abandoned hash reads only these first pages, which stay in the cache
#define ADIT_ELEMENT_VECTORS 2  // of 16 bytes, in an element of Autolykos2's table
#define ADIT_MAX_CHUNKS 16
#define ADIT_RESULT_HITS 256
#define ADIT_RESULT_HINTS 4
#define ADIT_PROBE_READS 256  // by each thread
#define ADIT_PROBE_CHAINS 8   // independent integer steps in each round of a thread

typedef struct {
    u32 value;       // 1 to 2^31 - 1
    u32 reciprocal;  // (2^32 - 1) / value
} Divisor;

typedef struct {
    Divisor light_items;
    u32 cached_items;  // how much of the light cache the device's last-level cache can hold
    u32 parents;
    u32 chunk_first_item;
    u32 first_item;
    u32 count;
} BuildJob;

typedef struct {
    u32 height;
    u32 first_element;
    u32 first_place;  // in the chunk
    u32 count;
} TableJob;

// What a family adds to SearchJob. Its own file says what the words mean.
#define ADIT_JOB_EXTRA_WORDS 11

typedef struct {
    u32 words[ADIT_JOB_EXTRA_WORDS];
} JobExtra;

typedef struct {
    u64 header[4];
    u64 first_nonce;
    u64 boundary;
    u64 share_boundary;  // a hit that is at most this sets the stop word
    Divisor pages;  // counts what a hash reads at once: ProgPoW's rows of two pages, Autolykos2's elements
    Divisor chunk_pages;
    u32 count;
    u32 ticket;        // the search ends early once its stop word holds this
    u32 earlier_hits;  // the values of counts.hits and counts.hints when the search starts
    u32 earlier_hints;
} SearchJob;

// What a search does about a page that the card does not hold.
#define ADIT_NONE_MISSING 0
#define ADIT_SKIP_MISSING 1
#define ADIT_FETCH_MISSING 2

typedef struct {
    u32 held_pages;
    u32 on_missing;
} PartialJob;

typedef struct {
    u64 nonce;
    u32 mix_hash[8];
} SearchHit;

typedef struct {
    u64 nonce;
    u32 pages[64];
} SearchHint;

// The counts keep growing from one search to the next, modulo 2^32, so the host never has to reset them.
typedef struct {
    u32 hashes;
    u32 hits;  // this and hints include those that did not fit
    u32 hints;
    u32 abandoned;  // hashes includes these
} SearchCounts;

typedef struct {
    SearchCounts counts;
    SearchHit hits[ADIT_RESULT_HITS];
    SearchHint hints[ADIT_RESULT_HINTS];
} SearchResults;

typedef struct {
    Divisor chunk_pages;
    u32 records;
    u32 record_shift;  // a record is 2^record_shift pages
    u32 salt;
} ReadProbeJob;
