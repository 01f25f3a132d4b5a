/* The layout of ABI 1 on 64-bit Linux. A minor only adds lines here; to change one is a new major. */
#include <adit/plugin.h>

#include <stddef.h>

/* NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers to structs. */
#define FIELD(type, field, offset, size) \
    _Static_assert(offsetof(type, field) == (offset) && sizeof(((type*)0)->field) == (size), #type "." #field)

/* For the structs that have no struct_size, and so can never grow. */
#define FIXED_SIZE(type, size) _Static_assert(sizeof(type) == (size), #type)

#define CONSTANT(name, value) _Static_assert((name) == (value), #name)

CONSTANT(ADIT_ABI_MAJOR, 1);
CONSTANT(ADIT_ITEM_BYTES, 64);
CONSTANT(ADIT_MAX_HITS, 256);
CONSTANT(ADIT_MAX_HINTS, 4);
CONSTANT(ADIT_MAX_HEADER_BYTES, 256);
CONSTANT(ADIT_OK, 0);
CONSTANT(ADIT_INVALID_ARGUMENT, 1);
CONSTANT(ADIT_UNSUPPORTED, 2);
CONSTANT(ADIT_OUT_OF_MEMORY, 3);
CONSTANT(ADIT_CANCELLED, 4);
CONSTANT(ADIT_DEVICE_LOST, 5);
CONSTANT(ADIT_LOG_DEBUG, 0);
CONSTANT(ADIT_LOG_INFO, 1);
CONSTANT(ADIT_LOG_WARNING, 2);
CONSTANT(ADIT_LOG_ERROR, 3);
CONSTANT(ADIT_DEVICE_GPU, 0);
CONSTANT(ADIT_DEVICE_CPU, 1);
CONSTANT(ADIT_PRIORITY_PORTABLE, 100);
CONSTANT(ADIT_PRIORITY_NATIVE, 200);
CONSTANT(ADIT_OPTION_INTEGER, 0);
CONSTANT(ADIT_OPTION_TEXT, 1);
FIXED_SIZE(adit_status, 4);

FIELD(adit_message, text, 0, 512);
FIXED_SIZE(adit_message, 512);

FIELD(adit_host, struct_size, 0, 4);
FIELD(adit_host, context, 8, 8);
FIELD(adit_host, log, 16, 8);
FIELD(adit_host, cache_folder, 24, 8);

FIELD(adit_device_info, struct_size, 0, 4);
FIELD(adit_device_info, kind, 4, 4);
FIELD(adit_device_info, priority, 8, 4);
FIELD(adit_device_info, compute_units, 12, 4);
FIELD(adit_device_info, memory_bytes, 16, 8);
FIELD(adit_device_info, id, 24, 64);
FIELD(adit_device_info, name, 88, 128);
FIELD(adit_device_info, vendor, 216, 32);
FIELD(adit_device_info, pci, 248, 16);
FIELD(adit_device_info, uuid, 264, 40);
FIELD(adit_device_info, kernel, 304, 96);
FIELD(adit_device_info, problem, 400, 256);
FIELD(adit_device_info, is_integrated, 656, 4);

FIELD(adit_option_info, struct_size, 0, 4);
FIELD(adit_option_info, type, 4, 4);
FIELD(adit_option_info, name, 8, 8);
FIELD(adit_option_info, description, 16, 8);
FIELD(adit_option_info, minimum, 24, 8);
FIELD(adit_option_info, maximum, 32, 8);
FIELD(adit_option_info, choices, 40, 8);

FIELD(adit_option, name, 0, 8);
FIELD(adit_option, value, 8, 8);
FIXED_SIZE(adit_option, 16);

FIELD(adit_device_limits, struct_size, 0, 4);
FIELD(adit_device_limits, queue_depth, 4, 4);
FIELD(adit_device_limits, batch_unit, 8, 4);
FIELD(adit_device_limits, batch_microseconds, 12, 4);
FIELD(adit_device_limits, longest_batch_microseconds, 16, 4);

FIELD(adit_dataset_spec, struct_size, 0, 4);
FIELD(adit_dataset_spec, parents, 4, 4);
FIELD(adit_dataset_spec, algorithm, 8, 8);
FIELD(adit_dataset_spec, light_cache, 16, 8);
FIELD(adit_dataset_spec, light_cache_items, 24, 4);
FIELD(adit_dataset_spec, pages, 28, 4);
FIELD(adit_dataset_spec, progress, 32, 8);
FIELD(adit_dataset_spec, progress_context, 40, 8);
FIELD(adit_dataset_spec, elements, 48, 4);
FIELD(adit_dataset_spec, height, 52, 4);
FIELD(adit_dataset_spec, donor, 56, 8);

FIELD(adit_batch, struct_size, 0, 4);
FIELD(adit_batch, count, 4, 4);
FIELD(adit_batch, first_nonce, 8, 8);
FIELD(adit_batch, generation, 16, 8);
FIELD(adit_batch, boundary, 24, 8);
FIELD(adit_batch, height, 32, 8);
FIELD(adit_batch, dataset, 40, 8);
FIELD(adit_batch, header, 48, 32);
FIELD(adit_batch, share_boundary, 80, 8);
FIELD(adit_batch, long_header_bytes, 88, 4);
FIELD(adit_batch, long_header, 92, 256);

FIELD(adit_hit, nonce, 0, 8);
FIELD(adit_hit, mix_hash, 8, 32);
FIXED_SIZE(adit_hit, 40);

FIELD(adit_hint, nonce, 0, 8);
FIELD(adit_hint, reads, 8, 256);
FIXED_SIZE(adit_hint, 264);

FIELD(adit_batch_result, struct_size, 0, 4);
FIELD(adit_batch_result, hashes, 4, 4);
FIELD(adit_batch_result, hit_count, 8, 4);
FIELD(adit_batch_result, overflow, 12, 4);
FIELD(adit_batch_result, hits, 16, 10240);
FIELD(adit_batch_result, hint_count, 10256, 4);
FIELD(adit_batch_result, hints, 10264, 1056);
FIELD(adit_batch_result, abandoned, 11320, 4);
FIELD(adit_batch_result, wants_short_batches, 11324, 4);

FIELD(adit_plugin, struct_size, 0, 4);
FIELD(adit_plugin, abi_major, 4, 2);
FIELD(adit_plugin, abi_minor, 6, 2);
FIELD(adit_plugin, name, 8, 8);
FIELD(adit_plugin, version, 16, 8);
FIELD(adit_plugin, algorithms, 24, 8);
FIELD(adit_plugin, architectures, 32, 8);
FIELD(adit_plugin, options, 40, 8);
FIELD(adit_plugin, enumerate, 48, 8);
FIELD(adit_plugin, open, 56, 8);
FIELD(adit_plugin, close, 64, 8);
FIELD(adit_plugin, prepare, 72, 8);
FIELD(adit_plugin, release, 80, 8);
FIELD(adit_plugin, read_items, 88, 8);
FIELD(adit_plugin, submit, 96, 8);
FIELD(adit_plugin, collect, 104, 8);
FIELD(adit_plugin, cancel, 112, 8);
FIELD(adit_plugin, extension, 120, 8);

FIELD(adit_probe_extension, random_reads, 0, 8);
FIELD(adit_probe_extension, integer_speed, 8, 8);
FIELD(adit_probe_extension, launch_time, 16, 8);
FIXED_SIZE(adit_probe_extension, 24);

FIELD(adit_ahead_extension, begin, 0, 8);
FIELD(adit_ahead_extension, advance, 8, 8);
FIXED_SIZE(adit_ahead_extension, 16);

FIELD(adit_partial_dataset, struct_size, 0, 4);
FIELD(adit_partial_dataset, held_pages, 4, 4);
FIELD(adit_partial_dataset, kept_rate, 8, 8);

FIELD(adit_partial_extension, prepare, 0, 8);
FIELD(adit_partial_extension, room, 8, 8);
FIXED_SIZE(adit_partial_extension, 16);

FIELD(adit_sensors, struct_size, 0, 4);
FIELD(adit_sensors, core_celsius, 4, 4);
FIELD(adit_sensors, memory_celsius, 8, 4);
FIELD(adit_sensors, fan_percent, 12, 4);
FIELD(adit_sensors, power_watts, 16, 4);
FIELD(adit_sensors, core_megahertz, 20, 4);
FIELD(adit_sensors, memory_megahertz, 24, 4);
FIELD(adit_sensors, junction_celsius, 28, 4);
FIELD(adit_sensors, junction_critical_celsius, 32, 4);
FIELD(adit_sensors, memory_critical_celsius, 36, 4);

FIELD(adit_sensors_extension, read, 0, 8);
FIXED_SIZE(adit_sensors_extension, 8);

CONSTANT(ADIT_MAX_VARIANTS, 16);
FIELD(adit_variants, struct_size, 0, 4);
FIELD(adit_variants, count, 4, 4);
FIELD(adit_variants, conditions, 8, 128);
FIELD(adit_variants, names, 136, 1024);

FIELD(adit_variants_extension, list, 0, 8);
FIELD(adit_variants_extension, choose, 8, 8);
FIXED_SIZE(adit_variants_extension, 16);
/* NOLINTEND(bugprone-sizeof-expression) */
