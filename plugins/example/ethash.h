/* Ethash from the light cache alone: each hash computes the 128 dataset items that it reads. */
#ifndef EXAMPLE_ETHASH_H
#define EXAMPLE_ETHASH_H

#include <adit/plugin.h>

void ethash_item(const adit_dataset_spec* spec, uint32_t index, uint8_t item[ADIT_ITEM_BYTES]);

/* Fills mix_hash, and returns the first 8 bytes of the final hash, read big-endian. */
uint64_t ethash_hash(const adit_dataset_spec* spec, const uint8_t header[32], uint64_t nonce,
                     uint8_t mix_hash[32]);

#endif
