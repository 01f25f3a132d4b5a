/* A whole backend: one device, which hashes on the thread that collects. <adit/plugin.h> has the contracts.
 */
#include "ethash.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEVICE_ID "one-core"

/* The ABI leaves these two types to the plugin. */
struct adit_device {
    adit_batch pending;
    _Atomic uint64_t live_generation;
};

struct adit_dataset {
    adit_dataset_spec spec;
};

static adit_status fail(adit_status status, adit_message* message, const char* cause) {
    snprintf(message->text, sizeof message->text, "%s", cause);
    return status;
}

/* The host may be older or newer than this plugin, so only what both sides know of a struct is copied. */
static size_t shared_size(size_t theirs, size_t ours) {
    return theirs < ours ? theirs : ours;
}

static adit_status enumerate(const adit_host* host, void (*visit)(void*, const adit_device_info*),
                             void* context, adit_message* message) {
    (void)host;
    (void)message;
    const adit_device_info info = {.struct_size = sizeof info,
                                   .kind = ADIT_DEVICE_CPU,
                                   .priority = ADIT_PRIORITY_PORTABLE,
                                   .compute_units = 1,
                                   .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                                   .id = DEVICE_ID,
                                   .name = "One processor core",
                                   .vendor = "example",
                                   .kernel = "plain C"};
    visit(context, &info);
    return ADIT_OK;
}

static adit_status open_device(const adit_host* host, const char* id, const adit_option* options,
                               uint32_t option_count, adit_device** device, adit_device_limits* limits,
                               adit_message* message) {
    (void)options;
    (void)option_count;
    if (strcmp(id, DEVICE_ID) != 0) {
        return fail(ADIT_INVALID_ARGUMENT, message, "the only device is " DEVICE_ID);
    }
    *device = calloc(1, sizeof **device);
    if (*device == NULL) {
        return fail(ADIT_OUT_OF_MEMORY, message, "out of host memory");
    }
    const adit_device_limits own = {
        .struct_size = limits->struct_size, .queue_depth = 1, .batch_unit = 1, .batch_microseconds = 20000};
    memcpy(limits, &own, shared_size(limits->struct_size, sizeof own));
    host->log(host->context, ADIT_LOG_INFO, "the example plugin keeps no dataset, so it is slow");
    return ADIT_OK;
}

static void close_device(adit_device* device) {
    free(device);
}

/* A real device would build the dataset here, and call progress() as it goes. */
static adit_status prepare(adit_device* device, const adit_dataset_spec* spec, adit_dataset** dataset,
                           adit_message* message) {
    (void)device;
    *dataset = calloc(1, sizeof **dataset);
    if (*dataset == NULL) {
        return fail(ADIT_OUT_OF_MEMORY, message, "out of host memory");
    }
    /* The spec is only borrowed, but its light cache lasts until release(). */
    memcpy(&(*dataset)->spec, spec, shared_size(spec->struct_size, sizeof *spec));
    spec->progress(spec->progress_context, 1, 1);
    return ADIT_OK;
}

static void release(adit_device* device, adit_dataset* dataset) {
    (void)device;
    free(dataset);
}

static adit_status read_items(adit_device* device, adit_dataset* dataset, uint32_t first, uint32_t count,
                              uint8_t* items, adit_message* message) {
    (void)device;
    (void)message;
    for (uint32_t i = 0; i < count; ++i) {
        ethash_item(&dataset->spec, first + i, items + (size_t)i * ADIT_ITEM_BYTES);
    }
    return ADIT_OK;
}

/* A real device would launch its kernel here, and wait for it in collect(). */
static adit_status submit(adit_device* device, const adit_batch* batch, adit_message* message) {
    (void)message;
    memcpy(&device->pending, batch, shared_size(batch->struct_size, sizeof *batch));
    return ADIT_OK;
}

static adit_status collect(adit_device* device, adit_batch_result* result, adit_message* message) {
    const adit_batch* batch = &device->pending;
    result->hit_count = result->overflow = 0;
    for (result->hashes = 0; result->hashes < batch->count; ++result->hashes) {
        if (batch->generation < device->live_generation) {
            return fail(ADIT_CANCELLED, message, "cancelled");
        }
        adit_hit hit = {.nonce = batch->first_nonce + result->hashes};
        if (ethash_hash(&batch->dataset->spec, batch->header, hit.nonce, hit.mix_hash) > batch->boundary) {
            continue;
        }
        if (result->hit_count < ADIT_MAX_HITS) {
            result->hits[result->hit_count++] = hit;
        } else {
            ++result->overflow;
        }
    }
    return ADIT_OK;
}

/* Any thread may call this, and the generation only ever rises. */
static void cancel(adit_device* device, uint64_t generation) {
    uint64_t live = device->live_generation;
    while (live < generation && !atomic_compare_exchange_weak(&device->live_generation, &live, generation)) {
    }
}

static const void* extension(const char* name) {
    (void)name;
    return NULL;
}

const adit_plugin* adit_plugin_entry(uint32_t host_abi_major) {
    (void)host_abi_major;
    static const char* const algorithms[] = {"ethash", NULL};
    static const char* const architectures[] = {"portable", NULL};
    static const adit_option_info* const options[] = {NULL};
    static const adit_plugin table = {.struct_size = sizeof table,
                                      .abi_major = ADIT_ABI_MAJOR,
                                      .abi_minor = ADIT_ABI_MINOR,
                                      .name = "example",
                                      .version = "1.0",
                                      .algorithms = algorithms,
                                      .architectures = architectures,
                                      .options = options,
                                      .enumerate = enumerate,
                                      .open = open_device,
                                      .close = close_device,
                                      .prepare = prepare,
                                      .release = release,
                                      .read_items = read_items,
                                      .submit = submit,
                                      .collect = collect,
                                      .cancel = cancel,
                                      .extension = extension};
    return &table;
}
