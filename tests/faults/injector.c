#include "faults/injector.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Enough to tell the users of a helper apart, but not each line of a Lua program. */
enum { PLACE_DEPTH = 7 };

static fault_plan plan;
static fault_record *record;
static atomic_bool is_active;

void faults_start(fault_plan new_plan, fault_record *new_record) {
    plan = new_plan;
    record = new_record;
    json_set_alloc_funcs(malloc, free);
    faults_pause(false);
}

void faults_pause(bool paused) {
    is_active = !paused;
}

static uintptr_t hash_of_callers(void) {
    void *stack[PLACE_DEPTH];
    uintptr_t hash = 0;
    for (int i = 0, depth = backtrace(stack, PLACE_DEPTH); i < depth; i++)
        hash = hash * 1000003 + (uintptr_t)stack[i];
    return hash;
}

bool fault_strikes(fault_kind kind) {
    if (!is_active || kind != plan.kind)
        return false;
    size_t number = ++record->operations;
    if (!plan.first && number <= MOST_OPERATIONS)
        record->places[number - 1] = hash_of_callers();
    if (!plan.first || number < plan.first || (number > plan.first && !plan.lasting))
        return false;
    if (number == plan.first)
        backtrace(record->stack, STACK_DEPTH);
    record->fired = true;
    errno = kind == FAULT_MEMORY ? ENOMEM : EIO;
    return true;
}

bool fault_spares_a_file(void) {
    if (!fault_strikes(FAULT_FILE))
        return false;
    record->spared_a_file = true;
    return true;
}
