#include "compile/nvrtc_remote.h"

#include "base/helper.h"
#include "base/message.h"

#include <limits.h>
#include <poll.h>
#include <unistd.h>

enum { IDLE_MILLISECONDS = 5000 };

typedef struct request_head {
    size_t option_count, makes_lto;
} request_head;

/* The options follow these, and then each header's name and text. */
enum { HEAD_PART, DIRECTORY_PART, TEXT_PART, NAME_PART, REQUEST_PARTS };
enum { RESULT_PART, LOG_PART, PTX_PART, CUBIN_PART, REPLY_PARTS };

static bool send_request(int socket, const gsp_nvrtc_call *call) {
    request_head head = {gsp_texts_count(&call->options), call->makes_lto};
    char directory[PATH_MAX];
    gsp_buffer parts = {0};
    if (!getcwd(directory, sizeof directory))
        return false;
    gsp_parts_add(&parts, &head, sizeof head);
    gsp_parts_add_text(&parts, directory);
    gsp_parts_add_text(&parts, call->text);
    gsp_parts_add_text(&parts, call->name);
    for (size_t i = 0; i < head.option_count; i++)
        gsp_parts_add_text(&parts, gsp_texts_at(&call->options, i));
    for (size_t i = 0; i < gsp_texts_count(&call->header_names); i++) {
        gsp_parts_add_text(&parts, gsp_texts_at(&call->header_names, i));
        gsp_parts_add_text(&parts, gsp_texts_at(&call->header_texts, i));
    }
    return gsp_message_send_list(socket, &parts);
}

static void replace(gsp_buffer *buffer, gsp_part part) {
    gsp_buffer_truncate(buffer, 0);
    gsp_buffer_append(buffer, part.bytes, part.size);
}

bool gsp_nvrtc_ask(int socket, const gsp_nvrtc_call *call, const gsp_nvrtc_output *output,
                   int *result) {
    gsp_message reply = {0};
    bool answered = send_request(socket, call) && gsp_message_receive(socket, &reply) &&
                    gsp_message_part_count(&reply) == REPLY_PARTS;
    if (answered) {
        const gsp_part *parts = gsp_message_parts(&reply);
        memcpy(result, parts[RESULT_PART].bytes, sizeof *result);
        replace(output->log, parts[LOG_PART]);
        if (!call->makes_lto)
            replace(output->ptx, parts[PTX_PART]);
        replace(output->cubin, parts[CUBIN_PART]);
    }
    gsp_message_free(&reply);
    return answered;
}

static bool answer(const gsp_nvrtc *nvrtc, const gsp_message *request) {
    const gsp_part *parts = gsp_message_parts(request);
    const request_head *head = (const request_head *)parts[HEAD_PART].bytes;
    if (chdir(parts[DIRECTORY_PART].bytes) != 0)
        return false;
    gsp_nvrtc_call call = {parts[TEXT_PART].bytes, parts[NAME_PART].bytes,
                           .makes_lto = head->makes_lto};
    for (size_t i = 0; REQUEST_PARTS + i < gsp_message_part_count(request); i++)
        gsp_texts_add(i < head->option_count         ? &call.options
                      : (i - head->option_count) % 2 ? &call.header_texts
                                                     : &call.header_names,
                      parts[REQUEST_PARTS + i].bytes);
    gsp_buffer log = {0}, ptx = {0}, cubin = {0};
    int result = gsp_nvrtc_run(nvrtc, &call, &(gsp_nvrtc_output){&log, &ptx, &cubin});
    const gsp_part reply[REPLY_PARTS] = {{(const char *)&result, sizeof result},
                                         gsp_part_of(&log),
                                         gsp_part_of(&ptx),
                                         gsp_part_of(&cubin)};
    bool sent = !log.failed && !ptx.failed && !cubin.failed &&
                gsp_message_send(GSP_WORKER_SOCKET, reply, REPLY_PARTS);
    gsp_nvrtc_call_free(&call);
    gsp_buffer_free(&log);
    gsp_buffer_free(&ptx);
    gsp_buffer_free(&cubin);
    return sent;
}

bool gsp_nvrtc_serve(const char *nvrtc_path) {
    gsp_nvrtc nvrtc;
    bool is_sound = gsp_nvrtc_open(&(gsp_toolkit){.nvrtc = nvrtc_path}, &nvrtc, NULL);
    while (is_sound && poll(&(struct pollfd){.fd = GSP_WORKER_SOCKET, .events = POLLIN}, 1,
                            IDLE_MILLISECONDS) > 0) {
        gsp_message request;
        is_sound = gsp_message_receive(GSP_WORKER_SOCKET, &request) && answer(&nvrtc, &request);
        gsp_message_free(&request);
    }
    return is_sound;
}
