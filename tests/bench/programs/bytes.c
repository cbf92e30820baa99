// Work on one byte at a time: a table-driven CRC-32, a substring search, a word count and a copy.
#include "bench.h"

enum { LENGTH = 1 << 16 };

static uint32_t crc_table[256];
static char text[LENGTH + 1], capitals[LENGTH + 1];

static uint32_t crc32(const char* string) {
    uint32_t crc = ~0U;
    for (; *string; ++string) crc = crc_table[(crc ^ (uint8_t)*string) & 255] ^ crc >> 8;
    return ~crc;
}

static uint32_t occurrences(const char* string, const char* pattern) {
    uint32_t count = 0;
    for (; *string; ++string) {
        int matched = 0;
        while (pattern[matched] && string[matched] == pattern[matched]) ++matched;
        count += !pattern[matched];
    }
    return count;
}

/// Returns the number of words.
static uint32_t capitalise(char* to, const char* from) {
    uint32_t words = 0;
    for (char previous = ' '; *from; previous = *from++) {
        const int starts_word = previous == ' ' && *from != ' ';
        words += starts_word;
        *to++ = (char)(starts_word ? *from - 'a' + 'A' : *from);
    }
    return words;
}

uint32_t run(void) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
        crc_table[byte] = crc;
    }
    uint32_t seed = 5, checksum = 0;
    for (int i = 0; i < LENGTH; ++i) text[i] = "etaoinshrdlucm  "[next_random(&seed) >> 28];
    for (int round = 0; round < 1000; ++round) {
        text[round] = (char)('a' + round % 26);
        checksum = mix(checksum, capitalise(capitals, text));
        checksum = mix(checksum, crc32(capitals));
        checksum = mix(checksum, occurrences(text, text + LENGTH - 2 - round % 5));
    }
    return checksum;
}
