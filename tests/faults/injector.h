/* Counts the library's allocations or file operations, and fails the chosen ones. */
#ifndef TESTS_FAULTS_INJECTOR_H
#define TESTS_FAULTS_INJECTOR_H

#include "base/common.h"

typedef enum fault_kind { FAULT_MEMORY, FAULT_FILE } fault_kind;

enum { STACK_DEPTH = 12, MOST_OPERATIONS = 1 << 18 };

typedef struct fault_plan {
    fault_kind kind;
    size_t first; /* counts from 1; 0 fails nothing, and lists the places */
    bool lasting; /* all later ones fail too */
} fault_plan;

typedef struct fault_record {
    _Atomic size_t operations;
    _Atomic bool fired, spared_a_file;
    void *stack[STACK_DEPTH];          /* of the first that failed */
    uintptr_t places[MOST_OPERATIONS]; /* a hash of each one's callers */
} fault_record;

void faults_start(fault_plan plan, fault_record *record);
void faults_pause(bool paused);
/* For the wrappers: true, with errno set, if this operation is to fail. */
bool fault_strikes(fault_kind kind);
/* The same for one that removes a file or finds what to remove. */
bool fault_spares_a_file(void);

/* What the library has allocated and not freed. */
long live_blocks(void);
long live_bytes(void);
/* For a block that the C library allocated for it. Returns the block. */
void *adopt_block(void *block);

/* Begins the definition of the function that takes calls to `name`. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

#endif
