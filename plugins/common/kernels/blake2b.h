// BLAKE2b with an output of 32 bytes and no key.

ADIT_FUNCTION void blake2b_constants(u64* words) {
    const u64 constants[8] = {0x6a09e667f3bcc908UL, 0xbb67ae8584caa73bUL, 0x3c6ef372fe94f82bUL,
                              0xa54ff53a5f1d36f1UL, 0x510e527fade682d1UL, 0x9b05688c2b3e6c1fUL,
                              0x1f83d9abfb41bd6bUL, 0x5be0cd19137e2179UL};
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        words[i] = constants[i];
    }
}

ADIT_FUNCTION void blake2b_begin(u64* chain) {
    blake2b_constants(chain);
    chain[0] ^= 0x01010020;
}

ADIT_FUNCTION void blake2b_half_mix(u64* a, u64* b, u64* c, u64* d, u64 word, u32 first, u32 second) {
    *a += *b + word;
    *d = rotate_left64(*d ^ *a, 64 - first);
    *c += *d;
    *b = rotate_left64(*b ^ *c, 64 - second);
}

// Each hex digit of `order`, from the lowest, names a word of the block.
ADIT_FUNCTION void blake2b_round(u64* state, const u64* block, u64 order) {
    ADIT_UNROLL
    for (u32 mix = 0; mix < 8; ++mix) {
        const u32 slant = mix / 4;
        u64* a = state + mix % 4;
        u64* b = state + 4 + (mix + slant) % 4;
        u64* c = state + 8 + (mix + 2 * slant) % 4;
        u64* d = state + 12 + (mix + 3 * slant) % 4;
        blake2b_half_mix(a, b, c, d, block[order >> 8 * mix & 15], 32, 24);
        blake2b_half_mix(a, b, c, d, block[order >> (8 * mix + 4) & 15], 16, 63);
    }
}

// `bytes` counts the input up to the end of this block, which is padded with zeros.
ADIT_FUNCTION void blake2b_compress(u64* chain, const u64* block, u32 bytes, bool is_last) {
    u64 state[16];
    blake2b_constants(state + 8);
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        state[i] = chain[i];
    }
    state[12] ^= bytes;
    state[14] = is_last ? ~state[14] : state[14];
    blake2b_round(state, block, 0xfedcba9876543210UL);
    blake2b_round(state, block, 0x357b20c16df984aeUL);
    blake2b_round(state, block, 0x491763eadf250c8bUL);
    blake2b_round(state, block, 0x8f04a562ebcd1397UL);
    blake2b_round(state, block, 0xd386cb1efa427509UL);
    blake2b_round(state, block, 0x91ef57d438b0a6c2UL);
    blake2b_round(state, block, 0xb8293670a4def15cUL);
    blake2b_round(state, block, 0xa2684f05931ce7bdUL);
    blake2b_round(state, block, 0x5a417d2c803b9ef6UL);
    blake2b_round(state, block, 0x0dc3e9bf5167482aUL);
    blake2b_round(state, block, 0xfedcba9876543210UL);
    blake2b_round(state, block, 0x357b20c16df984aeUL);
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        chain[i] ^= state[i] ^ state[i + 8];
    }
}

// Hashes an input of one block. The hash is the first 4 of the 8 words.
ADIT_FUNCTION void blake2b_hash(u64* hash, const u64* block, u32 bytes) {
    blake2b_begin(hash);
    blake2b_compress(hash, block, bytes, true);
}
