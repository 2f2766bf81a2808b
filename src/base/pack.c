#include "base/pack.h"

#include "base/digest.h"

enum { PART_ALIGNMENT = 16 };

typedef struct header {
    char magic[8];
    gsp_digest checksum;
    uint32_t version, part_count;
} header;

static gsp_digest checksum_of(const char *pack, size_t size) {
    gsp_digest checksum = {0};
    gsp_digest_add(&checksum, pack + offsetof(header, version), size - offsetof(header, version));
    return checksum;
}

static size_t padding_after(size_t offset) {
    return PART_ALIGNMENT - offset % PART_ALIGNMENT;
}

void gsp_pack_write(gsp_buffer *pack, const gsp_pack_format *format, const gsp_part *parts,
                    size_t count) {
    static const char zeros[PART_ALIGNMENT];
    header head = {.version = format->version, .part_count = (uint32_t)count};
    memcpy(head.magic, format->magic, sizeof head.magic);
    gsp_buffer_append(pack, &head, sizeof head);
    for (size_t i = 0; i < count; i++)
        gsp_buffer_append(pack, &(uint64_t){parts[i].size}, sizeof(uint64_t));
    for (size_t i = 0; i < count; i++) {
        gsp_buffer_append(pack, parts[i].bytes, parts[i].size);
        gsp_buffer_append(pack, zeros, padding_after(pack->size));
    }
    if (pack->failed)
        return;
    head.checksum = checksum_of(pack->data, pack->size);
    memcpy(pack->data, &head, sizeof head);
}

static bool list_parts(const char *bytes, size_t size, size_t count, gsp_buffer *parts) {
    size_t offset = sizeof(header) + count * sizeof(uint64_t);
    for (size_t i = 0; i < count && offset < size; i++) {
        uint64_t part_size;
        memcpy(&part_size, bytes + sizeof(header) + i * sizeof part_size, sizeof part_size);
        if (part_size >= size - offset || bytes[offset + part_size])
            return false;
        gsp_parts_add(parts, bytes + offset, part_size);
        offset += part_size;
        offset += padding_after(offset);
    }
    return offset == size && (parts->failed || GSP_BUFFER_COUNT(parts, gsp_part) == count);
}

bool gsp_pack_read(const gsp_pack_format *format, const char *bytes, size_t size, gsp_buffer *parts,
                   gpuspec_error **err) {
    header head;
    if (size < sizeof head || memcmp(bytes, format->magic, sizeof format->magic) != 0)
        return gsp_fail(err, GPUSPEC_ERROR_FILE, "it is not a gpuspec %s", format->name);
    memcpy(&head, bytes, sizeof head);
    gsp_digest checksum = checksum_of(bytes, size);
    bool intact = gsp_digest_equal(&checksum, &head.checksum);
    if (intact && head.version != format->version)
        return gsp_fail(err, GPUSPEC_ERROR_UNSUPPORTED,
                        "it is a %s of format %u, and libgpuspec " PACKAGE_VERSION
                        " reads format %u: upgrade libgpuspec",
                        format->name, head.version, format->version);
    if (!intact || !list_parts(bytes, size, head.part_count, parts))
        return gsp_fail(err, GPUSPEC_ERROR_FILE, "the %s is cut short or damaged", format->name);
    return gsp_buffer_ok(parts, err);
}
