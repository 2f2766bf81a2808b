/* Packs over a stream socket, between the library and its helper program. */
#ifndef GSP_BASE_MESSAGE_H
#define GSP_BASE_MESSAGE_H

#include "base/pack.h"

typedef struct gsp_message {
    gsp_buffer bytes, parts;
} gsp_message;

/* Both wait, and are false if the other side has gone. */
bool gsp_message_send(int socket, const gsp_part *parts, size_t count);
bool gsp_message_receive(int socket, gsp_message *message);
void gsp_message_free(gsp_message *message);

static inline const gsp_part *gsp_message_parts(const gsp_message *message) {
    return (const gsp_part *)message->parts.data;
}

static inline size_t gsp_message_part_count(const gsp_message *message) {
    return GSP_BUFFER_COUNT(&message->parts, gsp_part);
}

/* `parts` is a list of gsp_part. */
static inline void gsp_parts_add(gsp_buffer *parts, const void *bytes, size_t size) {
    gsp_buffer_append(parts, &(gsp_part){bytes, size}, sizeof(gsp_part));
}

#endif
