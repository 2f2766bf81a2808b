/* Packs over a stream socket, between the library and its helper program. */
#ifndef GSP_BASE_MESSAGE_H
#define GSP_BASE_MESSAGE_H

#include "base/pack.h"

typedef struct gsp_message {
    gsp_buffer bytes, parts;
} gsp_message;

/* These wait, and are false if the other side has gone. */
bool gsp_message_send(int socket, const gsp_part *parts, size_t count);
/* Frees `parts`, a list of gsp_part. */
bool gsp_message_send_list(int socket, gsp_buffer *parts);
bool gsp_message_receive(int socket, gsp_message *message);
void gsp_message_free(gsp_message *message);

static inline const gsp_part *gsp_message_parts(const gsp_message *message) {
    return (const gsp_part *)message->parts.data;
}

static inline size_t gsp_message_part_count(const gsp_message *message) {
    return GSP_BUFFER_COUNT(&message->parts, gsp_part);
}

#endif
