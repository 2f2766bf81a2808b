#include "fuzz/mutate.h"

#include "conformance/random.h"

static const char *const extremes[] = {
    "0",     "1",   "-1",         "31",         "33",          "65536",
    "1e308", "0.5", "2147483647", "4294967295", "-2147483648", "9223372036854775807",
};

typedef struct piece {
    size_t start, length;
} piece;

/* From just after one of the separators up to the next, or to a zero byte. */
static piece pick(const gsp_buffer *input, const char *separators, uint64_t *seed) {
    size_t start = random_bits(seed) % input->size;
    start += strcspn(input->data + start, separators);
    start += strspn(input->data + start, separators);
    return (piece){start, strcspn(input->data + start, separators)};
}

/* One that starts as `model` does, such as a register for a register, is likelier to be read. */
static piece pick_similar(const gsp_buffer *input, piece model, const char *separators,
                          uint64_t *seed) {
    piece found = pick(input, separators, seed);
    for (int tries = 0; tries < 50 && input->data[found.start] != input->data[model.start]; tries++)
        found = pick(input, separators, seed);
    return found;
}

static void replace_piece(gsp_buffer *input, uint64_t *seed) {
    static const char *const grains[] = {"\n", " \t\n,:;[]{}()<>+", ". \t\n,;"};
    const char *separators = grains[random_bits(seed) % GSP_COUNT(grains)];
    piece old = pick(input, separators, seed), other = pick_similar(input, old, separators, seed);
    gsp_buffer changed = {0};
    gsp_buffer_append(&changed, input->data, old.start);
    if (gsp_is_digit(input->data[old.start]))
        gsp_buffer_puts(&changed, extremes[random_bits(seed) % GSP_COUNT(extremes)]);
    else if (random_bits(seed) % 8)
        gsp_buffer_append(&changed, input->data + other.start, other.length);
    gsp_buffer_append(&changed, input->data + old.start + old.length,
                      input->size - old.start - old.length);
    gsp_buffer_free(input);
    *input = changed;
}

/* Binary formats keep their sizes near the start, and refuse a change of length. */
static void replace_byte(gsp_buffer *input, uint64_t *seed) {
    enum { HEADER_BYTES = 256 };
    size_t reach = random_bits(seed) % 2 ? input->size : GSP_MIN(input->size, HEADER_BYTES);
    size_t at = random_bits(seed) % reach;
    input->data[at] = (char)random_bits(seed);
}

void mutate(gsp_buffer *input, uint64_t *seed) {
    uint64_t choice = random_bits(seed) % 32;
    if (!input->size)
        return;
    if (choice == 0)
        gsp_buffer_truncate(input, random_bits(seed) % input->size);
    else if (choice < (memchr(input->data, 0, input->size) ? 24 : 4))
        replace_byte(input, seed);
    else
        replace_piece(input, seed);
}
