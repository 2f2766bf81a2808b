#include "table.h"

#include "../support/support.h"

#include <stdlib.h>

const struct column columns[COLUMNS] = {
    {"price", GPUSPEC_F32, 4000, 0.01F}, {"cost", GPUSPEC_F32, 3000, 0.01F},
    {"discount", GPUSPEC_F32, 8, 0.05F}, {"day", GPUSPEC_U16, 365, 1},
    {"quantity", GPUSPEC_U8, 50, 1},     {"region", GPUSPEC_U8, 8, 1},
    {"returned", GPUSPEC_BOOL, 2, 1},
};

static void fill(void *data, const struct column *column, size_t rows, uint64_t seed) {
    uint64_t state = seed;
    for (size_t row = 0; row < rows; row++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        unsigned pick = (unsigned)((state >> 32) * column->values >> 32);
        switch (column->type) {
        case GPUSPEC_F32: ((float *)data)[row] = (float)pick * column->unit; break;
        case GPUSPEC_U16: ((uint16_t *)data)[row] = (uint16_t)pick; break;
        default: ((uint8_t *)data)[row] = (uint8_t)pick;
        }
    }
}

void table_make(struct table *table, gpuspec_context *gs, int rows, gpuspec_error **err) {
    *table = (struct table){.rows = rows, .groups = (rows - 1) / GROUP + 1};
    size_t stored_rows = (size_t)table->groups * GROUP;
    for (unsigned i = 0; i < COLUMNS; i++) {
        size_t bytes = stored_rows * gpuspec_type_size(columns[i].type);
        if (!(table->on_host[i] = host_alloc(bytes, err)))
            return;
        fill(table->on_host[i], &columns[i], stored_rows, i);
        table->on_device.at[i] = gpuspec_upload(gs, table->on_host[i], bytes, err);
    }
}

void table_free(struct table *table, gpuspec_context *gs) {
    for (int i = 0; i < COLUMNS; i++) {
        free(table->on_host[i]);
        gpuspec_free(gs, table->on_device.at[i]);
    }
}

float table_value(const struct table *table, int column, int row) {
    const void *data = table->on_host[column];
    switch (columns[column].type) {
    case GPUSPEC_F32: return ((const float *)data)[row];
    case GPUSPEC_U16: return ((const uint16_t *)data)[row];
    default: return ((const uint8_t *)data)[row];
    }
}
