#include "base/message.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static const gsp_pack_format message_format = {
    {'G', 'S', 'P', 'N', 'O', 'T', 'E', 'S'}, 1, "message"};

static bool send_all(int socket, const char *bytes, size_t size) {
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = TEMP_FAILURE_RETRY(send(socket, bytes, size, MSG_NOSIGNAL))) <= 0)
            return false;
    return true;
}

static bool receive_all(int socket, char *bytes, size_t size) {
    for (ssize_t got; size; bytes += got, size -= (size_t)got)
        if (!bytes || (got = TEMP_FAILURE_RETRY(recv(socket, bytes, size, 0))) <= 0)
            return false;
    return true;
}

bool gsp_message_send(int socket, const gsp_part *parts, size_t count) {
    gsp_buffer pack = {0};
    gsp_pack_write(&pack, &message_format, parts, count);
    bool sent = !pack.failed && send_all(socket, (const char *)&pack.size, sizeof pack.size) &&
                send_all(socket, pack.data, pack.size);
    gsp_buffer_free(&pack);
    return sent;
}

bool gsp_message_send_list(int socket, gsp_buffer *parts) {
    bool sent = !parts->failed && gsp_message_send(socket, (const gsp_part *)parts->data,
                                                   GSP_BUFFER_COUNT(parts, gsp_part));
    gsp_buffer_free(parts);
    return sent;
}

bool gsp_message_receive(int socket, gsp_message *message) {
    size_t size = 0;
    *message = (gsp_message){0};
    return receive_all(socket, (char *)&size, sizeof size) &&
           receive_all(socket, gsp_buffer_extend(&message->bytes, size), size) &&
           gsp_pack_read(&message_format, message->bytes.data, size, &message->parts, NULL) &&
           message->parts.size;
}

void gsp_message_free(gsp_message *message) {
    gsp_buffer_free(&message->bytes);
    gsp_buffer_free(&message->parts);
}
