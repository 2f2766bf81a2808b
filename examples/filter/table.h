/* A table of made-up sales, stored by column. */
#ifndef FILTER_TABLE_H
#define FILTER_TABLE_H

#include <gpuspec.h>

/* A thread takes a group of rows, and writes one byte with a bit for each. */
enum { COLUMNS = 7, GROUP = 8 };

struct column {
    const char *name;
    gpuspec_type type; /* f32, u16, u8 or bool, all of which a float holds exactly */
    unsigned values;   /* how many different ones it has */
    float unit;        /* the step between them */
};

extern const struct column columns[COLUMNS];

/* Each column is filled up to a whole group. */
struct table {
    int rows, groups;
    void *on_host[COLUMNS];
    struct device_columns {
        void *at[COLUMNS];
    } on_device;
};

void table_make(struct table *table, gpuspec_context *gs, int rows, gpuspec_error **err);
void table_free(struct table *table, gpuspec_context *gs);
float table_value(const struct table *table, int column, int row);

#endif
