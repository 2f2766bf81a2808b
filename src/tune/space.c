#include "tune/space.h"

#include "config/config.h"
#include "config/number.h"

#include <math.h>

/* Random runs go on until this many in a row have shown no new value. */
enum { FULL_RUNS = 8, QUIET_RUNS = 200, MOST_RUNS = 4000 };

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `it` */
#define EACH_TUNABLE(it, space)                                                                    \
    for (gsp_tunable *it = gsp_space_at(space, 0);                                                 \
         it < gsp_space_at(space, gsp_space_count(space)); it++)
/* NOLINTEND(bugprone-macro-parentheses) */

static size_t value_count(const gsp_tunable *tunable) {
    return GSP_BUFFER_COUNT(&tunable->values, gsp_value);
}

static const gsp_value *values_of(const gsp_tunable *tunable) {
    return (const gsp_value *)tunable->values.data;
}

/* `count` if it is not there. */
static size_t place_among(const gsp_value *values, size_t count, const gsp_value *value) {
    size_t place = 0;
    while (place < count && !gsp_value_matches(&values[place], value))
        place++;
    return place;
}

static gsp_tunable *find_tunable(const gsp_space *space, const char *name) {
    EACH_TUNABLE(it, space)
    if (gsp_equal(it->name, name))
        return it;
    return NULL;
}

/* A plain source sees a number's type, and what is tried must be what the struct will give it. */
static void take_type_of_member(const gsp_space *space, const char *name, gsp_value *choice) {
    const gsp_value *member = gsp_value_find(&space->fixed, name);
    uint64_t bits;
    if (space->options->config && gsp_origin_takes_defines(space->origin) && member &&
        (member->kind == GSP_INTEGER || member->kind == GSP_UNSIGNED ||
         member->kind == GSP_FLOAT) &&
        gsp_number_store(choice, gsp_number_type(member), &bits))
        *choice = gsp_number_load(gsp_number_type(member), &bits);
}

static gsp_tunable *learn(gsp_space *space, const char *name, const gsp_value *choices,
                          size_t count) {
    const char *new_name = find_tunable(space, name) ? NULL : gsp_arena_text(&space->arena, name);
    if (new_name)
        gsp_buffer_append(&space->tunables, &(gsp_tunable){.name = new_name}, sizeof(gsp_tunable));
    gsp_tunable *tunable = space->arena.failed ? NULL : find_tunable(space, name);
    for (size_t i = 0; tunable && !space->arena.failed && i < count; i++)
        if (place_among(values_of(tunable), value_count(tunable), &choices[i]) ==
            value_count(tunable)) {
            gsp_value copy = gsp_value_copy(&space->arena, &choices[i]);
            take_type_of_member(space, name, &copy);
            gsp_buffer_append(&tunable->values, &copy, sizeof copy);
            space->value_count++;
        }
    space->arena.failed |= !tunable || tunable->values.failed;
    return space->arena.failed ? NULL : tunable;
}

static size_t pick(gsp_space *space, size_t count) {
    space->random = space->random * UINT64_C(6364136223846793005) + 1;
    return space->walk == GSP_TAKE_ANY ? (space->random >> 33) % count : 0;
}

static long choose(gsp_explorer *explorer, const char *name, const gsp_value *choices,
                   size_t count) {
    gsp_space *space = (gsp_space *)explorer;
    gsp_tunable *tunable = find_tunable(space, name);
    const gpuspec_config *pinned = space->options->values;
    if (tunable ? tunable->is_listed : pinned && gsp_value_find(&pinned->record, name))
        return GSP_AS_CONFIGURED;
    if (space->walk != GSP_TAKE_POINT) {
        if (!(tunable = learn(space, name, choices, count)))
            return GSP_NO_CHOICE;
        if (!tunable->is_reached)
            tunable->place = (uint32_t)place_among(values_of(tunable), value_count(tunable),
                                                   &choices[pick(space, count)]);
    }
    if (!tunable) /* so rare that the random runs missed it */
        return GSP_AS_CONFIGURED;
    tunable->is_reached = true;
    size_t place = place_among(choices, count, &values_of(tunable)[tunable->place]);
    return place < count ? (long)place : GSP_NO_CHOICE;
}

static gsp_value reached_values(const gsp_space *space, gsp_arena *arena) {
    gsp_value record = {0};
    EACH_TUNABLE(it, space) {
        gsp_value value = values_of(it)[it->place];
        if (it->is_reached && gsp_value_wrap(arena, it->name, &value, NULL))
            record = gsp_value_merge(arena, &record, &value);
    }
    return record;
}

static bool run_templates(gsp_space *space, gsp_arena *arena, const gsp_value *config,
                          gsp_value *resolved, gpuspec_error **err) {
    *resolved = (gsp_value){0};
    for (size_t i = 0; i <= space->origin->input_count; i++) {
        const gsp_origin *origin = gsp_origin_unit(space->origin, i);
        gsp_value own;
        if (!origin || !gsp_origin_is_template(origin))
            continue;
        gpuspec_error *error = NULL;
        if (!gsp_explore(origin, space->target, config, &space->explorer, arena, &own, &error)) {
            /* A mishap that passed for a constraint would shrink the space in silence. */
            gsp_error_move(gsp_is_mishap(error) ? &space->error : err, error);
            return false;
        }
        *resolved = gsp_value_merge(arena, &own, resolved);
    }
    return true;
}

static bool walk(gsp_space *space, gsp_walk how, gsp_arena *arena, gsp_value *values,
                 gpuspec_error **err) {
    gsp_value resolved;
    if (!gsp_arena_ok(&space->arena, &space->error))
        return false;
    space->walk = how;
    EACH_TUNABLE(it, space) {
        it->is_reached = it->is_listed;
        if (how != GSP_TAKE_POINT)
            it->place = it->is_listed ? (uint32_t)pick(space, value_count(it)) : 0;
    }
    *values = reached_values(space, arena);
    gsp_value config = gsp_value_merge(arena, &space->fixed, values);
    if (!gsp_arena_ok(arena, &space->error) ||
        !run_templates(space, arena, &config, &resolved, err))
        return false;
    EACH_TUNABLE(it, space)
    if (!it->is_reached && it->place)
        return false;
    *values = reached_values(space, arena);
    return gsp_arena_ok(arena, &space->error) &&
           (how == GSP_TAKE_ANY || gsp_evaluate_conditions(space->origin, space->options->where,
                                                           &config, &resolved, &space->error));
}

static bool walk_and_forget(gsp_space *space, gsp_walk how, gpuspec_error **err) {
    gsp_arena arena = {0};
    gsp_value values;
    bool allowed = walk(space, how, &arena, &values, err);
    gsp_arena_free(&arena);
    return allowed;
}

static bool add_listed(gsp_space *space, gpuspec_error **err) {
    const gpuspec_config *pinned = space->options->values;
    GSP_EACH_TEXT(text, space->options->choices) {
        gsp_value list;
        if (!gsp_parse_choices(&space->arena, *text, &list, err))
            return false;
        if (find_tunable(space, list.name) ||
            (pinned && gsp_value_find(&pinned->record, list.name)))
            return gsp_fail(err, GPUSPEC_ERROR_USAGE,
                            "%s has values to try, and is also set or listed elsewhere", list.name);
        gsp_tunable *tunable = learn(space, list.name, list.items, list.count);
        if (!tunable)
            return gsp_fail_memory(err);
        tunable->is_listed = true;
    }
    return true;
}

/* A list may depend on earlier values, so only runs of the template can show them all. */
static void discover(gsp_space *space, gpuspec_error **first_error) {
    space->walk = GSP_TAKE_FIRST;
    walk_and_forget(space, GSP_TAKE_FIRST, first_error);
    for (size_t runs = 0, quiet = 0;
         quiet < QUIET_RUNS && runs < MOST_RUNS && gsp_space_count(space) && !space->error;
         runs++) {
        size_t known = space->value_count;
        space->explorer.stops_at_text = runs >= FULL_RUNS && !space->explorer.chose_after_text;
        walk_and_forget(space, GSP_TAKE_ANY, NULL);
        quiet = space->value_count == known ? quiet + 1 : 0;
    }
}

static bool check(gsp_space *space, gpuspec_error **err) {
    if (space->error)
        gsp_error_copy(err, space->error);
    return !space->error && gsp_arena_ok(&space->arena, err) &&
           gsp_buffer_ok(&space->tunables, err);
}

bool gsp_space_init(gsp_space *space, const gsp_order *order, const gpuspec_tune_options *options,
                    gpuspec_error **err) {
    *space = (gsp_space){.explorer = {.choose = choose},
                         .origin = &order->program->origin,
                         .target = &order->target,
                         .options = options,
                         .fixed = order->given};
    gpuspec_error *first_error = NULL;
    if (!add_listed(space, err))
        return false;
    discover(space, &first_error);
    if (!check(space, err)) {
        gpuspec_error_clear(&first_error);
        return false;
    }
    EACH_TUNABLE(it, space)
    space->fixed = gsp_value_without(&space->arena, &space->fixed, it->name);
    gsp_error_move(gsp_space_count(space) ? NULL : err, first_error);
    return (gsp_space_count(space) ||
            gsp_fail(err, GPUSPEC_ERROR_USAGE,
                     "%s has nothing to tune: use tune() in a template and leave that name out of "
                     "the config, or list values to try",
                     space->origin->options.name)) &&
           check(space, err);
}

void gsp_space_destroy(gsp_space *space) {
    EACH_TUNABLE(it, space)
    gsp_buffer_free(&it->values);
    gsp_buffer_free(&space->tunables);
    gpuspec_error_clear(&space->error);
    gsp_arena_free(&space->arena);
}

static void go_to(gsp_space *space, const uint32_t *point) {
    EACH_TUNABLE(it, space)
    it->place = *point++;
}

bool gsp_space_values(gsp_space *space, const uint32_t *point, gsp_arena *arena,
                      gsp_value *values) {
    go_to(space, point);
    return walk(space, GSP_TAKE_POINT, arena, values, NULL);
}

static bool allows(const uint32_t *point, void *user) {
    gsp_space *space = user;
    go_to(space, point);
    return !space->error && walk_and_forget(space, GSP_TAKE_POINT, NULL);
}

bool gsp_space_point(gsp_space *space, const gsp_value *values, uint32_t *point) {
    for (size_t i = 0; i < gsp_space_count(space); i++) {
        const gsp_tunable *tunable = gsp_space_at(space, i);
        const gsp_value *value = gsp_value_find(values, tunable->name);
        point[i] =
            value ? (uint32_t)place_among(values_of(tunable), value_count(tunable), value) : 0;
        if (point[i] == value_count(tunable))
            return false;
    }
    return allows(point, space);
}

/* NULL for choices that have no order. */
static const double *numbers_of(gsp_arena *arena, const gsp_tunable *tunable) {
    double *numbers = gsp_arena_alloc(arena, value_count(tunable), sizeof *numbers);
    for (size_t i = 0; numbers && i < value_count(tunable); i++)
        if (!gsp_number_store(&values_of(tunable)[i], GPUSPEC_F64, &numbers[i]) ||
            !isfinite(numbers[i]))
            return NULL;
    return numbers;
}

gpuspec_search *gsp_space_search(gsp_space *space, gpuspec_strategy strategy, gpuspec_error **err) {
    size_t count = gsp_space_count(space);
    gpuspec_axis *axes = gsp_arena_alloc(&space->arena, count, sizeof *axes);
    for (size_t i = 0; axes && i < count; i++)
        axes[i] = (gpuspec_axis){value_count(gsp_space_at(space, i)),
                                 numbers_of(&space->arena, gsp_space_at(space, i))};
    return check(space, err) ? gpuspec_search_new(GPUSPEC_SEARCH(.axes = axes, .axis_count = count,
                                                                 .allows = allows, .user = space,
                                                                 .strategy = strategy,
                                                                 .seed = space->options->seed),
                                                  err)
                             : NULL;
}

static bool has_every_tunable(const gsp_space *space, const gsp_value *config) {
    EACH_TUNABLE(it, space)
    if (!gsp_value_find(config, it->name))
        return false;
    return true;
}

bool gsp_space_default(gsp_space *space, const gsp_value *config, uint32_t *point,
                       gpuspec_error **err) {
    gpuspec_error *objection = NULL;
    gsp_arena arena = {0};
    gsp_value firsts;
    bool found = has_every_tunable(space, config) && gsp_space_point(space, config, point);
    if (!found && walk(space, GSP_TAKE_FIRST, &arena, &firsts, &objection)) {
        gsp_value own = gsp_value_merge(&arena, &firsts, config);
        found = gsp_arena_ok(&arena, &space->error) &&
                (gsp_space_point(space, &own, point) || gsp_space_point(space, &firsts, point));
    }
    gsp_arena_free(&arena);
    gpuspec_search *search = found ? NULL : gsp_space_search(space, GPUSPEC_RANDOM, err);
    found = found || (search && gpuspec_search_ask(search, point, err));
    gpuspec_search_free(search);
    if (check(space, err) && !found)
        gpuspec_error_set(err, objection ? gpuspec_error_code(objection) : GPUSPEC_ERROR_CONFIG,
                          "no config of %s is allowed%s%s", space->origin->options.name,
                          objection ? "; the first: " : " by the conditions",
                          gpuspec_error_message(objection));
    gpuspec_error_clear(&objection);
    return found && !space->error;
}

bool gsp_space_add_to_digest(const gsp_space *space, gsp_digest *digest) {
    gsp_buffer key = {0};
    EACH_TUNABLE(it, space) {
        gsp_buffer_append(&key, it->name, strlen(it->name) + 1);
        gsp_value_append_key(
            &key, &(gsp_value){.kind = GSP_LIST, .count = value_count(it), .items = values_of(it)});
    }
    gsp_digest_add(digest, gsp_buffer_text(&key), key.size);
    GSP_EACH_TEXT(condition, space->options->where)
    gsp_digest_add_text(digest, *condition);
    bool added = !key.failed;
    gsp_buffer_free(&key);
    return added;
}
