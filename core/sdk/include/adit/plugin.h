/* The Adit plugin ABI. C11, with no dependency.
 *
 * A plugin is a shared library that exports adit_plugin_entry. It finds devices, builds datasets on them
 * and hashes batches of nonces. Epochs, pools, scheduling and verification belong to the host.
 *
 * Versions. Majors must match. A minor only appends: fields to the end of a struct that begins with
 * struct_size, and new constants. Whoever allocates such a struct sets struct_size, and the other side
 * touches no byte past it.
 *
 * Threads. The host opens one device per process. "Device thread" is the one thread that opened it.
 *
 * Pointers. An argument is borrowed for the call unless its comment says more, and is never null unless
 * its comment says so. Text is UTF-8 and ends in a zero byte. No exception or longjmp crosses a call.
 */
#ifndef ADIT_PLUGIN_H
#define ADIT_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ADIT_ABI_MAJOR 1
#define ADIT_ABI_MINOR 3

#define ADIT_ITEM_BYTES 64 /* of a light cache item and of a dataset item */
#define ADIT_MAX_HITS 256  /* that one batch can return */
#define ADIT_MAX_HINTS 4   /* that one batch can return */
#define ADIT_MAX_HEADER_BYTES 256

/* What a call returns. Each status implies one reaction from the host. */
typedef int32_t adit_status;
enum {
    ADIT_OK = 0,
    ADIT_INVALID_ARGUMENT = 1, /* reported to the user; nothing has changed */
    ADIT_UNSUPPORTED = 2,      /* the next plugin that sees the card is tried */
    ADIT_OUT_OF_MEMORY = 3,    /* tried again after a few seconds; the device stays usable */
    ADIT_CANCELLED = 4,        /* the host asked for it, and goes on */
    ADIT_DEVICE_LOST = 5       /* the process is restarted */
};

/* Owned by the caller. A call that fails writes the cause into it. */
typedef struct adit_message {
    char text[512];
} adit_message;

enum { ADIT_LOG_DEBUG = 0, ADIT_LOG_INFO = 1, ADIT_LOG_WARNING = 2, ADIT_LOG_ERROR = 3 };

/* The host's services. It and all that it points to last as long as the process. */
typedef struct adit_host {
    uint32_t struct_size;
    void* context;
    /* Any thread. */
    void (*log)(void* context, int32_t level, const char* text);
    /* Where the plugin may keep files that it can make again. It may be empty, absent or read-only. */
    const char* cache_folder;
} adit_host;

enum { ADIT_DEVICE_GPU = 0, ADIT_DEVICE_CPU = 1 };

/* When two plugins see one card, the higher priority gets it. */
enum { ADIT_PRIORITY_PORTABLE = 100, ADIT_PRIORITY_NATIVE = 200 };

typedef struct adit_device_info {
    uint32_t struct_size;
    int32_t kind; /* ADIT_DEVICE_* */
    int32_t priority;
    uint32_t compute_units;
    uint64_t memory_bytes;
    char id[64];       /* names the device to open(), in any process; not an index that can shift */
    char name[128];    /* the model, as its maker names it */
    char vendor[32];   /* lower case: nvidia, amd, intel */
    char pci[16];      /* 0000:03:00.0 in lower case, or empty */
    char uuid[40];     /* 32 lower-case hex digits grouped 8-4-4-4-12, or empty */
    char kernel[96];   /* the code that it would run: "sm_90 binary", "sm_61 PTX", "AVX-512" */
    char problem[256]; /* empty, or what the plugin lacks to serve this device */
    /* Since ABI 1.3. Not zero for a GPU that takes its memory from the host's, and so mines only when asked.
     */
    uint32_t is_integrated;
} adit_device_info;

enum { ADIT_OPTION_INTEGER = 0, ADIT_OPTION_TEXT = 1 };

/* A device option that the plugin takes. The host checks the user's values against it. */
typedef struct adit_option_info {
    uint32_t struct_size;
    int32_t type; /* ADIT_OPTION_* */
    const char* name;
    const char* description;
    int64_t minimum; /* of an integer, inclusive */
    int64_t maximum;
    const char* const* choices; /* null for any text, or the allowed texts and then a null */
} adit_option_info;

/* An option that the user set. An integer is in decimal. */
typedef struct adit_option {
    const char* name;
    const char* value;
} adit_option;

/* How the host should size batches for an open device. */
typedef struct adit_device_limits {
    uint32_t struct_size;
    uint32_t queue_depth;        /* batches that may be submitted and not yet collected; at least 1 */
    uint32_t batch_unit;         /* nonces that load all compute units evenly; the host prefers multiples */
    uint32_t batch_microseconds; /* the shortest batch that keeps the full rate */
    /* Optional. A plugin that ends a batch at once, both on cancel() and on a hit within
     * share_boundary, may allow batches this long. The host then wakes less often. It uses 250 ms at most. */
    uint32_t longest_batch_microseconds;
} adit_device_limits;

typedef struct adit_device adit_device;
typedef struct adit_dataset adit_dataset;

/* All that defines a dataset. Plugins never compute epochs, and the sizes need not be a real epoch's. */
typedef struct adit_dataset_spec {
    uint32_t struct_size;
    uint32_t parents;           /* a positive multiple of 16 */
    const char* algorithm;      /* one of adit_plugin.algorithms; Etchash arrives as "ethash" */
    const uint8_t* light_cache; /* read-only, 64-byte aligned, valid until the dataset is released */
    uint32_t light_cache_items; /* 1 to 2^31 - 1 */
    uint32_t pages;             /* of 128 bytes, which is two items; 1 to 2^31 - 1 */
    /* Any thread, one call at a time, from prepare() until release() returns. The last call has
     * done == total. A return of zero asks the plugin to give up the build. */
    int32_t (*progress)(void* context, uint64_t done, uint64_t total);
    void* progress_context;
    /* The rest came with ABI 1.3. These two are zero except for "autolykos2", whose dataset is the table of
     * one block. That has no light cache: the pointer is null, and its items and the parents are zero. An
     * item is two elements, each a big-endian number of 32 bytes whose first byte is zero. All pages are
     * filled, and hashes read the first `elements`, which is more than 4 * (pages - 1). */
    uint32_t elements; /* up to 2^31 - 1 */
    uint32_t height;
    /* Null, or a dataset with the same algorithm and pages and with no batch pending. The plugin may take
     * its memory over. Whatever the call returns, the host then only releases it. A donor is partial if and
     * only if the call is the partial extension's. */
    adit_dataset* donor;
} adit_dataset_spec;

/* The nonces first_nonce to first_nonce + count - 1 of one header. They never pass 2^64 - 1. */
typedef struct adit_batch {
    uint32_t struct_size;
    uint32_t count; /* 1 to 2^31; it need not be a multiple of batch_unit */
    uint64_t first_nonce;
    uint64_t generation; /* see cancel() */
    /* A hit is a nonce whose final hash, its first 8 bytes read big-endian, is at most this. */
    uint64_t boundary;
    uint64_t height; /* of the block, for algorithms that depend on it */
    adit_dataset* dataset;
    uint8_t header[32];
    /* Zero, unless the plugin allows long batches. A hit that is also at most this must not wait:
     * it cuts its own batch short, and no other. */
    uint64_t share_boundary;
    /* These two came with ABI 1.3. "fishhash" hashes this header of 180 bytes and not the one above. Its
     * last 8 bytes are zero, and are the place of the nonce, big-endian. Others have 0 bytes here. */
    uint32_t long_header_bytes;
    uint8_t long_header[ADIT_MAX_HEADER_BYTES];
} adit_batch;

typedef struct adit_hit {
    uint64_t nonce;
    uint8_t mix_hash[32]; /* in Autolykos2 the sum of the elements, big-endian */
} adit_hit;

/* What a hit's hash read, in order: pages in Ethash, rows of two pages in KawPow. The host can then compute
 * them side by side, and submit the share sooner. It checks each, so a wrong hint costs only time. It
 * ignores hints for FishHash and Autolykos2. */
typedef struct adit_hint {
    uint64_t nonce;
    uint32_t reads[64];
} adit_hint;

typedef struct adit_batch_result {
    uint32_t struct_size;
    uint32_t hashes;    /* distinct nonces of the batch that were hashed to the end */
    uint32_t hit_count; /* at most ADIT_MAX_HITS, in any order */
    uint32_t overflow;  /* further hits, which did not fit */
    adit_hit hits[ADIT_MAX_HITS];
    /* Hints are optional: the host sets hint_count to 0. */
    uint32_t hint_count; /* at most ADIT_MAX_HINTS, for any of the hits */
    adit_hint hints[ADIT_MAX_HINTS];
    /* These two came with ABI 1.3. They are optional: the host sets them to 0. */
    uint32_t abandoned; /* nonces that were given up for a page that a partial dataset lacks */
    /* Not zero while long batches would hold something up, such as the driver's compiler. */
    uint32_t wants_short_batches;
} adit_batch_result;

/* The plugin's table. It and all that it points to are static. The library is never unloaded. */
typedef struct adit_plugin {
    uint32_t struct_size;
    uint16_t abi_major; /* these first three fields keep their place in every major */
    uint16_t abi_minor;
    const char* name; /* what --backend takes: lower-case letters, digits, '-' and '_' */
    const char* version;
    const char* const* algorithms;          /* ends in a null */
    const char* const* architectures;       /* of the embedded kernels, such as "sm_61"; ends in a null */
    const adit_option_info* const* options; /* ends in a null */

    /* Any one thread, with no device open. Calls visit once for each device, before it returns. An absent
     * driver is ADIT_UNSUPPORTED. */
    adit_status (*enumerate)(const adit_host* host, void (*visit)(void* context, const adit_device_info*),
                             void* context, adit_message* message);

    /* Makes its caller the device thread. It needs no earlier enumerate(). options may be null when
     * option_count is 0. On success the plugin owns *device until close(), and has filled *limits. */
    adit_status (*open)(const adit_host* host, const char* id, const adit_option* options,
                        uint32_t option_count, adit_device** device, adit_device_limits* limits,
                        adit_message* message);

    /* Device thread, with every dataset released and no cancel() under way. */
    void (*close)(adit_device* device);

    /* Device thread, with no batch pending. On success the plugin owns *dataset until release(). Several
     * datasets may exist at once. A plugin that can hash without the whole dataset may return early and
     * finish in the background. ADIT_OUT_OF_MEMORY says in its message how much is needed and free. */
    adit_status (*prepare)(adit_device* device, const adit_dataset_spec* spec, adit_dataset** dataset,
                           adit_message* message);

    /* Device thread, with no batch pending on this dataset. */
    void (*release)(adit_device* device, adit_dataset* dataset);

    /* Device thread, with no batch pending. Copies count items into the caller's buffer, as a search
     * would read them. */
    adit_status (*read_items)(adit_device* device, adit_dataset* dataset, uint32_t first, uint32_t count,
                              uint8_t* items, adit_message* message);

    /* Device thread, with fewer than queue_depth batches pending. Returns without waiting for the batch,
     * which is pending if the status is ADIT_OK. It may wait to compile code for an unforeseen height. */
    adit_status (*submit)(adit_device* device, const adit_batch* batch, adit_message* message);

    /* Device thread, with a batch pending. Sleeps until the oldest one ends, and fills the caller's
     * result. A batch that was cut short gives ADIT_CANCELLED, with the hashes and hits that it got to. */
    adit_status (*collect)(adit_device* device, adit_batch_result* result, adit_message* message);

    /* Any thread, at any time between open() and close(); it does not wait. Every batch with a lower
     * generation, pending or submitted later, ends as soon as it can, and must still be collected. A
     * generation lower than an earlier call's changes nothing. */
    void (*cancel)(adit_device* device, uint64_t generation);

    /* Any thread. The static table of a named, revisioned extension, or null. */
    const void* (*extension)(const char* name);
} adit_plugin;

/* Measures what limits a device. Each call runs on the device thread with no batch pending, brings its own
 * memory, and takes a few seconds at most beyond filling that. */
#define ADIT_EXTENSION_PROBE "adit.probe/1"

typedef struct adit_probe_extension {
    /* The highest rate of random, aligned reads of read_bytes over span_bytes of memory. Reads are of 128 or
     * 256 bytes, or of 32 if the plugin has "autolykos2". */
    adit_status (*random_reads)(adit_device* device, uint64_t span_bytes, uint32_t read_bytes,
                                double* reads_per_second, adit_message* message);

    /* 32-bit multiply-and-xor steps per second, on one thread and on the whole device. */
    adit_status (*integer_speed)(adit_device* device, double* one_thread, double* whole_device,
                                 adit_message* message);

    /* The time that a launch takes when each of its blocks does the same work and fills a compute unit. */
    adit_status (*launch_time)(adit_device* device, uint32_t blocks, double* seconds, adit_message* message);
} adit_probe_extension;

/* Builds a dataset between batches, so that the next epoch starts without a pause. Both calls run on the
 * device thread, and batches may be pending. */
#define ADIT_EXTENSION_AHEAD "adit.ahead/1"

typedef struct adit_ahead_extension {
    /* As prepare(), but it only sets the build up. It is ADIT_OUT_OF_MEMORY unless some of the device's
     * memory would still be free. Until it is whole, the dataset can only be advanced or released. */
    adit_status (*begin)(adit_device* device, const adit_dataset_spec* spec, adit_dataset** dataset,
                         adit_message* message);

    /* Continues the build for about the time of a batch, and calls progress(), which tells when it is whole.
     */
    adit_status (*advance)(adit_device* device, adit_dataset* dataset, adit_message* message);
} adit_ahead_extension;

/* Keeps a device mining that has no room for the whole dataset. It holds the first pages. A hash that reads
 * only those is finished as ever. Any other is abandoned, or finished with pages from elsewhere, and the
 * dataset's variants may differ in that. */
#define ADIT_EXTENSION_PARTIAL "adit.partial/1"

typedef struct adit_partial_dataset {
    uint32_t struct_size;
    uint32_t held_pages; /* at least 1; read_items() need give no others */
    double kept_rate;    /* about what fraction of its full hashrate the device keeps */
} adit_partial_dataset;

typedef struct adit_partial_extension {
    /* As prepare(), for a dataset that it had no room for. It is ADIT_OUT_OF_MEMORY if the device would keep
     * less than the fraction least_rate of its hashrate. If there is room by now, it holds all pages. */
    adit_status (*prepare)(adit_device* device, const adit_dataset_spec* spec, double least_rate,
                           adit_dataset** dataset, adit_partial_dataset* part, adit_message* message);

    /* Device thread, and batches may be pending. The size of the largest whole dataset that the device would
     * have room for, if it released those that it has. */
    adit_status (*room)(adit_device* device, uint64_t* bytes, adit_message* message);
} adit_partial_extension;

/* Reads a device's sensors, and changes nothing. */
#define ADIT_EXTENSION_SENSORS "adit.sensors/1"

/* The caller sets every reading to NaN, and the plugin fills in those that it has. */
typedef struct adit_sensors {
    uint32_t struct_size;
    float core_celsius;
    float memory_celsius;
    float fan_percent;
    float power_watts;
    float core_megahertz;
    float memory_megahertz;
    /* These three came with ABI 1.3, so an older host's struct_size leaves them out. */
    float junction_celsius; /* the hottest spot of the chip */
    /* Where the device starts to protect itself. The host pauses it there, unless the user chose a limit. */
    float junction_critical_celsius;
    float memory_critical_celsius;
} adit_sensors;

typedef struct adit_sensors_extension {
    /* Any thread, one call at a time, between open() and close(). */
    void (*read)(adit_device* device, adit_sensors* sensors);
} adit_sensors_extension;

/* Offers ways of searching that give the same results, of which the best depends on the device. The host
 * checks each against the first, times them on real work, and remembers the winner. Both calls run on the
 * device thread, on a whole dataset, and batches may be pending. */
#define ADIT_EXTENSION_VARIANTS "adit.variants/1"
#define ADIT_MAX_VARIANTS 16

typedef struct adit_variants {
    uint32_t struct_size;
    uint32_t count; /* 1 to ADIT_MAX_VARIANTS */
    /* What their speeds depend on, such as the driver's version, beyond the device, its options, the
     * algorithm and the plugin's version. When any of these changes, they are timed again. */
    char conditions[128];
    char names[ADIT_MAX_VARIANTS][64]; /* distinct; ideally the options that select that variant */
} adit_variants;

typedef struct adit_variants_extension {
    void (*list)(adit_device* device, adit_dataset* dataset, adit_variants* variants);

    /* Batches on this dataset that are submitted from now on use this one. A new dataset has the first. */
    void (*choose)(adit_device* device, adit_dataset* dataset, uint32_t index);
} adit_variants_extension;

/* The one exported symbol. Any thread; it loads no driver. A plugin that serves several majors returns the
 * table for the host's. Otherwise it returns its own, and the host names the mismatch. */
__attribute__((visibility("default"))) const adit_plugin* adit_plugin_entry(uint32_t host_abi_major);

#ifdef __cplusplus
}
#endif

#endif
