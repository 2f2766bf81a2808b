/* The functions that a driver gives every module: printf, assert, malloc and free. */
#ifndef GSP_EMULATOR_RUN_SERVICE_H
#define GSP_EMULATOR_RUN_SERVICE_H

#include "emulator/run/machine.h"

/* One lane's call. */
typedef struct gsp_service_call {
    gsp_warp *warp;
    const gsp_step *step;
    unsigned lane;
    uint64_t arguments[5], result;
} gsp_service_call;

struct gsp_service {
    const char *name;
    bool uses_heap;
    bool (*run)(gsp_service_call *call); /* false after a fault */
};

const gsp_service *gsp_service_find(const char *name);
/* Whether libcudadevrt would define the function. */
bool gsp_is_device_runtime(const char *name);
const gsp_step *gsp_service_run(const gsp_service *service, gsp_warp *warp, const gsp_step *step);
/* Appends at most `most` bytes of the string at a generic address. False after a fault. */
bool gsp_service_read_string(const gsp_service_call *call, uint64_t address, size_t most,
                             gsp_buffer *text);

/* print.c */
bool gsp_service_print(gsp_service_call *call);
void gsp_grid_flush_printed(gsp_grid *grid);

#endif
