#include "ethash.h"

#include <stddef.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are copied to words as they lie");

enum { ITEM_WORDS = 16, PAGE_WORDS = 32, READS = 64 };

static uint64_t rotate(uint64_t lane, unsigned places) {
    return lane << places | lane >> (-places & 63);
}

static void keccak_permute(uint64_t state[25]) {
    static const uint8_t rotations[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                          25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    static const uint64_t constants[24] = {
        0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
        0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
        0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
        0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
        0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
    for (int round = 0; round < 24; ++round) {
        uint64_t columns[5] = {0};
        uint64_t moved[25];
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) {
            columns[i % 5] ^= state[i];
        }
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) {
            const int x = i % 5;
            const int y = i / 5;
            const uint64_t lane = state[i] ^ columns[(x + 4) % 5] ^ rotate(columns[(x + 1) % 5], 1);
            moved[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(lane, rotations[i]);
        }
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) {
            const int row = i - i % 5;
            state[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
        }
        state[0] ^= constants[round];
    }
}

/* Keccak-256 or Keccak-512, by hash_bytes, of a message that is shorter than one block. */
static void keccak(void* hash, size_t hash_bytes, const void* message, size_t message_bytes) {
    uint64_t state[25] = {0};
    uint8_t* bytes = memcpy(state, message, message_bytes);
    bytes[message_bytes] ^= 0x01;
    bytes[sizeof state - 2 * hash_bytes - 1] ^= 0x80;
    keccak_permute(state);
    memcpy(hash, state, hash_bytes);
}

static uint32_t fnv(uint32_t a, uint32_t b) {
    return a * 0x01000193 ^ b;
}

static void mix_in(uint32_t words[ITEM_WORDS], const uint8_t item[ADIT_ITEM_BYTES]) {
    uint32_t others[ITEM_WORDS];
    memcpy(others, item, sizeof others);
    for (int i = 0; i < ITEM_WORDS; ++i) {
        words[i] = fnv(words[i], others[i]);
    }
}

static const uint8_t* cache_item(const adit_dataset_spec* spec, uint32_t index) {
    return spec->light_cache + (size_t)(index % spec->light_cache_items) * ADIT_ITEM_BYTES;
}

void ethash_item(const adit_dataset_spec* spec, uint32_t index, uint8_t item[ADIT_ITEM_BYTES]) {
    uint32_t words[ITEM_WORDS];
    memcpy(words, cache_item(spec, index), sizeof words);
    words[0] ^= index;
    keccak(words, sizeof words, words, sizeof words);
    for (uint32_t parent = 0; parent < spec->parents; ++parent) {
        mix_in(words, cache_item(spec, fnv(index ^ parent, words[parent % ITEM_WORDS])));
    }
    keccak(item, ADIT_ITEM_BYTES, words, sizeof words);
}

uint64_t ethash_hash(const adit_dataset_spec* spec, const uint8_t header[32], uint64_t nonce,
                     uint8_t mix_hash[32]) {
    uint8_t opening[32 + sizeof nonce];
    memcpy(opening, header, 32);
    memcpy(opening + 32, &nonce, sizeof nonce);
    uint32_t closing[ITEM_WORDS + 8]; /* the seed, and then the mix hash */
    keccak(closing, ADIT_ITEM_BYTES, opening, sizeof opening);

    uint32_t mix[PAGE_WORDS];
    for (int i = 0; i < PAGE_WORDS; ++i) {
        mix[i] = closing[i % ITEM_WORDS];
    }
    for (uint32_t read = 0; read < READS; ++read) {
        const uint32_t page = fnv(read ^ closing[0], mix[read % PAGE_WORDS]) % spec->pages;
        for (uint32_t half = 0; half < 2; ++half) {
            uint8_t item[ADIT_ITEM_BYTES];
            ethash_item(spec, 2 * page + half, item);
            mix_in(mix + half * ITEM_WORDS, item);
        }
    }
    for (int i = 0; i < PAGE_WORDS; i += 4) {
        closing[ITEM_WORDS + i / 4] = fnv(fnv(fnv(mix[i], mix[i + 1]), mix[i + 2]), mix[i + 3]);
    }
    memcpy(mix_hash, closing + ITEM_WORDS, 32);

    uint64_t final_hash[4];
    keccak(final_hash, sizeof final_hash, closing, sizeof closing);
    return __builtin_bswap64(final_hash[0]);
}
