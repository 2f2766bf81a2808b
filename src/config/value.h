/* The one representation of a config, whether it came from a struct, from JSON or by name.
 * Values never change; their parts live in an arena. */
#ifndef GSP_CONFIG_VALUE_H
#define GSP_CONFIG_VALUE_H

#include "base/arena.h"

#include <gpuspec/types.h>

enum { GSP_DEEPEST_VALUE = 64, GSP_MOST_ELEMENTS = 1 << 24 };

typedef enum gsp_value_kind {
    GSP_RECORD, /* so that {0} is the empty config */
    GSP_LIST,
    GSP_BOOLEAN,
    GSP_INTEGER,
    GSP_UNSIGNED, /* past INT64_MAX; `integer` holds its bits */
    GSP_FLOAT,
    GSP_TEXT,
    GSP_ENUMERATOR /* both `text` and `integer` */
} gsp_value_kind;

typedef struct gsp_value {
    gsp_value_kind kind;
    bool single;               /* a float that came as 32 bits or fewer */
    bool is_unsigned, is_long; /* an integer that came as a type with the suffix U, LL or both */
    bool is_respelt;           /* a number from text with more than its plain digits */
    const char *name;          /* in a record, whose items are sorted by it */
    union {
        int64_t integer;
        double real;
        size_t count;
    };
    union {
        const char *text;
        const struct gsp_value *items;
    };
} gsp_value;

static inline bool gsp_value_has_items(const gsp_value *value) {
    return value->kind == GSP_RECORD || value->kind == GSP_LIST;
}

static inline bool gsp_value_has_text(const gsp_value *value) {
    return value->kind == GSP_TEXT || value->kind == GSP_ENUMERATOR;
}

/* "a list", "a float" and so on. */
const char *gsp_value_kind_name(const gsp_value *value);
/* Sorts `items` and makes a record of them. */
gsp_value gsp_value_record(gsp_value *items, size_t count);
/* The number of a record's items whose names come before this one. */
size_t gsp_value_place(const gsp_value *record, const char *name, size_t length);
/* Follows a name such as "outer.taps.0". NULL if it leads nowhere. */
const gsp_value *gsp_value_find(const gsp_value *value, const char *path);

/* Sets the error for a value past GSP_DEEPEST_VALUE, and is false. */
bool gsp_fail_too_deep(gpuspec_error **err);
/* Puts the value in a record for each part of "outer.inner". */
bool gsp_value_wrap(gsp_arena *arena, const char *name, gsp_value *value, gpuspec_error **err);

/* These four leave a failure in the arena or buffer. */
gsp_value gsp_value_copy(gsp_arena *arena, const gsp_value *value);
/* `under` with every name of `over` set in it. The result shares their parts. */
gsp_value gsp_value_merge(gsp_arena *arena, const gsp_value *under, const gsp_value *over);
/* The record less one name, and less a nested record that this leaves empty. */
gsp_value gsp_value_without(gsp_arena *arena, const gsp_value *record, const char *path);
/* Bytes that are equal only for equal values. */
void gsp_value_append_key(gsp_buffer *key, const gsp_value *value);

/* Whether a config from JSON means what `given` does: numbers compare by value, and at the
 * precision that `given` has. */
bool gsp_value_matches(const gsp_value *stored, const gsp_value *given);
/* Whether no template could tell them apart. */
bool gsp_value_is_alike(const gsp_value *stored, const gsp_value *given);
typedef bool gsp_value_test(const gsp_value *stored, const gsp_value *given);
/* Whether `given` has all that a stored config `named`, and beyond that only what it `implied`:
 * a struct spells out the defaults that JSON can leave to the template. */
bool gsp_config_matches(const gsp_value *named, const gsp_value *implied, const gsp_value *given,
                        gsp_value_test *matches);

#endif
