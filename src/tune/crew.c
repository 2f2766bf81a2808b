#include "tune/crew.h"

#include "base/clock.h"
#include "base/process.h"

#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum { START_SECONDS = 300 };

static const gpuspec_program_options checker_options = {.struct_size = sizeof checker_options,
                                                        .shipped = "tuner.cu.tpl"};

/* The context's own GPU comes first. Others serve only if they are alike, and none was chosen. */
static void list_devices(const gpuspec_context *context, gsp_buffer *devices) {
    const gpuspec_device_info *own = &context->device.info;
    gsp_device other;
    gsp_buffer_append(devices, &(int){own->emulated ? GSP_EMULATOR : own->index}, sizeof(int));
    for (int index = 0; !own->emulated && context->settings.device == GSP_CURRENT_GPU &&
                        gsp_device_open(&other, index, NULL);
         index++)
        if (index != own->index && gsp_equal(other.info.name, own->name))
            gsp_buffer_append(devices, &index, sizeof index);
}

static bool hire(gsp_crew *crew, gpuspec_error **err) {
    const gpuspec_context *context = crew->program->context;
    gsp_buffer devices = {0};
    list_devices(context, &devices);
    size_t device_count = GSP_BUFFER_COUNT(&devices, int), wanted = crew->rig->options->workers;
    size_t count = !wanted                         ? device_count
                   : context->device.info.emulated ? wanted
                                                   : GSP_MIN(wanted, device_count);
    crew->workers = gsp_arena_alloc(&crew->arena, count, sizeof *crew->workers);
    crew->watches = gsp_arena_alloc(&crew->arena, count + 1, sizeof *crew->watches);
    bool hired = gsp_buffer_ok(&devices, err) && gsp_arena_ok(&crew->arena, err);
    for (; hired && crew->count < count; crew->count++)
        crew->workers[crew->count].device = ((const int *)devices.data)[crew->count % device_count];
    gsp_buffer_free(&devices);
    return hired;
}

static bool build_checker(gsp_crew *crew, gpuspec_error **err) {
    gpuspec_program *program =
        gpuspec_program_shared(crew->program->context, &checker_options, err);
    gsp_order order = {0};
    if (program &&
        gsp_order_init(&order, program, GPUSPEC_VARIANT(.kernel = "compare"), GSP_FOR_TRIAL, err))
        crew->checker = gsp_kernel_resolve(&order, err);
    gsp_order_destroy(&order);
    return crew->checker;
}

bool gsp_crew_init(gsp_crew *crew, gpuspec_program *program, const gsp_rig *rig,
                   gpuspec_error **err) {
    *crew = (gsp_crew){.program = program, .rig = rig};
    return (crew->path = gsp_helper_find(&crew->arena, program->context->settings.worker, err)) &&
           hire(crew, err) && build_checker(crew, err);
}

void gsp_crew_destroy(gsp_crew *crew) {
    for (size_t i = 0; i < crew->count; i++)
        gsp_worker_stop(&crew->workers[i]);
    gsp_kernel_free(crew->checker);
    gsp_arena_free(&crew->arena);
}

void gsp_crew_wait(gsp_crew *crew, int bell, int milliseconds) {
    for (size_t i = 0; i < crew->count; i++) {
        const gsp_worker *worker = &crew->workers[i];
        crew->watches[i] = (struct pollfd){
            .fd = worker->state == GSP_STARTING || worker->state == GSP_BUSY ? worker->socket : -1,
            .events = POLLIN};
    }
    crew->watches[crew->count] = (struct pollfd){.fd = bell, .events = POLLIN};
    poll(crew->watches, crew->count + 1, milliseconds);
    eventfd_read(bell, &(eventfd_t){0});
}

static void add_code(gsp_buffer *parts, const gpuspec_kernel *kernel) {
    const gsp_code *code = &kernel->function.module->code;
    gsp_parts_add(parts, code->ptx.data, code->ptx.size);
    gsp_parts_add(parts, code->cubin.data, code->cubin.size);
}

/* A worker that has gone is noticed when its reply is due. */
static void send_parts(gsp_worker *worker, gsp_buffer *parts, gsp_worker_state state,
                       double limit_seconds) {
    if (!gsp_message_send_list(worker->socket, parts))
        shutdown(worker->socket, SHUT_RDWR);
    worker->state = state;
    worker->since = gsp_now();
    worker->limit_seconds = limit_seconds;
}

static void add_write(gsp_buffer *parts, const gsp_variable_value *value, size_t size) {
    gsp_parts_add_text(parts, value->name);
    gsp_parts_add(parts, value->bytes.data, size);
}

static void send_setup(gsp_crew *crew, gsp_worker *worker) {
    gsp_variable_values *variables = &crew->program->variables;
    gsp_setup setup = crew->rig->setup;
    gsp_buffer parts = {0};
    setup.device = worker->device;
    gsp_parts_add(&parts, &setup, sizeof setup);
    gsp_parts_add(&parts, crew->rig->regions.data, crew->rig->regions.size);
    gsp_parts_add(&parts, crew->rig->spans.data, crew->rig->spans.size);
    add_code(&parts, crew->checker);
    pthread_mutex_lock(&variables->lock);
    for (gsp_variable_value *value = variables->first; value; value = value->next) {
        value->used = true;
        add_write(&parts, value, value->bytes.size);
        /* Only the newest write has to fit a candidate's variable. */
        size_t newest = gsp_variable_value_news(value, 0, 0);
        if (newest < value->bytes.size)
            add_write(&parts, value, newest);
    }
    send_parts(worker, &parts, GSP_STARTING, START_SECONDS);
    pthread_mutex_unlock(&variables->lock);
}

bool gsp_worker_start(gsp_crew *crew, gsp_worker *worker, gpuspec_error **err) {
    worker->rig = crew->rig;
    worker->socket = gsp_helper_start((const char *[]){crew->path, NULL}, crew->rig->memory,
                                      &worker->process, err);
    if (worker->socket >= 0)
        send_setup(crew, worker);
    return worker->socket >= 0;
}

void gsp_worker_stop(gsp_worker *worker) {
    if (worker->state == GSP_ABSENT || worker->state == GSP_DISMISSED)
        return;
    gsp_process_stop(worker->process);
    close(worker->socket);
    worker->state = GSP_ABSENT;
}

void gsp_worker_ask(gsp_worker *worker, const gsp_request *request,
                    gsp_candidate *const *candidates, size_t count, double limit_seconds) {
    gsp_buffer parts = {0};
    gsp_parts_add(&parts, request, sizeof *request);
    for (size_t i = 0; i < count; i++) {
        const gsp_function *function = &candidates[i]->kernel->function;
        gsp_parts_add(&parts, &function->shape, sizeof function->shape);
        gsp_parts_add_text(&parts, function->entry->symbol);
        add_code(&parts, candidates[i]->kernel);
        gsp_parts_add(&parts, candidates[i]->arguments.data, candidates[i]->arguments.size);
    }
    send_parts(worker, &parts, GSP_BUSY, limit_seconds);
}

/* Among several images, the one that it last turned to. */
static size_t find_culprit(const gsp_worker *worker, size_t count) {
    size_t number = 0;
    return pread(worker->rig->memory, &number, sizeof number,
                 gsp_offset_of_image_number(&worker->rig->setup)) > 0 &&
                   number < count
               ? number
               : 0;
}

static bool receive(gsp_worker *worker, gsp_outcome_of_run *outcomes, size_t count) {
    bool has_spoken = poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) > 0;
    if (!has_spoken && gsp_now() - worker->since < worker->limit_seconds)
        return false;
    gsp_message reply = {0};
    if (has_spoken && gsp_message_receive(worker->socket, &reply) &&
        gsp_message_parts(&reply)->size == count * sizeof *outcomes) {
        memcpy(outcomes, gsp_message_parts(&reply)->bytes, count * sizeof *outcomes);
    } else {
        gsp_outcome_of_run *blamed = outcomes + find_culprit(worker, count);
        memset(outcomes, 0, count * sizeof *outcomes);
        *blamed =
            (gsp_outcome_of_run){has_spoken ? GPUSPEC_FAULTED : GPUSPEC_TIMED_OUT,
                                 .spoils_worker = true, .complaint = "the worker process died"};
        if (!has_spoken)
            snprintf(blamed->complaint, sizeof blamed->complaint, "it was stopped after %.3g s",
                     worker->limit_seconds);
    }
    gsp_message_free(&reply);
    return true;
}

bool gsp_worker_poll(gsp_worker *worker, gsp_outcome_of_run *outcomes, size_t count,
                     gpuspec_error **err) {
    bool is_starting = worker->state == GSP_STARTING;
    count = is_starting ? 1 : count;
    if ((!is_starting && worker->state != GSP_BUSY) || !receive(worker, outcomes, count))
        return false;
    worker->state = GSP_IDLE;
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].spoils_worker)
            gsp_worker_stop(worker);
    if (is_starting && outcomes->verdict != GPUSPEC_MEASURED)
        gpuspec_error_set(err, GPUSPEC_ERROR_DEVICE, "the tuner's helper cannot start: %s",
                          outcomes->complaint);
    return !is_starting;
}
