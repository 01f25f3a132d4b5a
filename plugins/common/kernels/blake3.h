// BLAKE3's compression function, for inputs of one chunk. The host's side of FishHash includes this too.

#define ADIT_BLAKE3_FIRST_BLOCK 1U
#define ADIT_BLAKE3_LAST_BLOCK 10U  // It ends the chunk, which is the root of the tree.

ADIT_FUNCTION void blake3_begin(u32* chain) {
    const u32 start[8] = {0x6a09e667U, 0xbb67ae85U, 0x3c6ef372U, 0xa54ff53aU,
                          0x510e527fU, 0x9b05688cU, 0x1f83d9abU, 0x5be0cd19U};
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        chain[i] = start[i];
    }
}

ADIT_FUNCTION void blake3_half_mix(u32* a, u32* b, u32* c, u32* d, u32 word, u32 first, u32 second) {
    *a += *b + word;
    *d = rotate_right32(*d ^ *a, first);
    *c += *d;
    *b = rotate_right32(*b ^ *c, second);
}

// Each hex digit of `order`, from the lowest, names a word of the block.
ADIT_FUNCTION void blake3_round(u32* state, const u32* block, u64 order) {
    ADIT_UNROLL
    for (u32 mix = 0; mix < 8; ++mix) {
        const u32 slant = mix / 4;
        u32* a = state + mix % 4;
        u32* b = state + 4 + (mix + slant) % 4;
        u32* c = state + 8 + (mix + 2 * slant) % 4;
        u32* d = state + 12 + (mix + 3 * slant) % 4;
        blake3_half_mix(a, b, c, d, block[order >> 8 * mix & 15], 16, 12);
        blake3_half_mix(a, b, c, d, block[order >> (8 * mix + 4) & 15], 8, 7);
    }
}

// Gives 16 words, of which the first 8 are the next chain. The block is padded with zeros.
ADIT_FUNCTION void blake3_compress(u32* output, const u32* chain, const u32* block, u32 bytes, u32 flags) {
    u32 state[16];
    blake3_begin(state + 8);
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        state[i] = chain[i];
    }
    state[12] = 0;
    state[13] = 0;
    state[14] = bytes;
    state[15] = flags;
    blake3_round(state, block, 0xfedcba9876543210UL);
    blake3_round(state, block, 0x8fe95cb1d407a362UL);
    blake3_round(state, block, 0x18fb0956e72dca43UL);
    blake3_round(state, block, 0x61852b04fd3e9c7aUL);
    blake3_round(state, block, 0x461035278eafb9dcUL);
    blake3_round(state, block, 0x7462a03d1fc85be9UL);
    blake3_round(state, block, 0xd743c2ae689105fbUL);
    ADIT_UNROLL
    for (u32 i = 0; i < 8; ++i) {
        output[i + 8] = state[i + 8] ^ chain[i];
        output[i] = state[i] ^ state[i + 8];
    }
}
