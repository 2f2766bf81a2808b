#include "search/random.h"

#include <endian.h>
#include <xxhash.h>

uint64_t gsp_scramble(uint64_t seed, uint64_t number) {
    uint64_t words[] = {htole64(seed), htole64(number)};
    return XXH3_64bits(words, sizeof words);
}
