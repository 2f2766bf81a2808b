#include "options.h"

#include "../support/support.h"

#include <getopt.h>
#include <string.h>

static const char usage[] =
    "usage: wave [--order 2..16] [--boundary periodic|fixed|free|absorbing] [--varying]\n"
    "            [--damping 0..0.25] [--source] [--size CELLS] [--steps N] [--tries N]";

static const struct option known[] = {
    {"order", required_argument, NULL, 'o'},
    {"boundary", required_argument, NULL, 'b'},
    {"varying", no_argument, NULL, 'v'},
    {"damping", required_argument, NULL, 'd'},
    {"source", no_argument, NULL, 'p'},
    {"size", required_argument, NULL, 'n'},
    {"steps", required_argument, NULL, 's'},
    {"tries", required_argument, NULL, 't'},
    {0},
};

static int multiple(const char *name, const char *text, int of, int least, int most,
                    gpuspec_error **err) {
    int value = whole_number(name, text, least, most, err);
    if (value % of)
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s takes a multiple of %d, not %d", name, of,
                          value);
    return value;
}

static enum boundary boundary(const char *text, gpuspec_error **err) {
    const gpuspec_enumerator *found = boundary_names;
    while (found->name && strcmp(found->name, text) != 0)
        found++;
    if (!found->name)
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "no boundary is called '%s'\n%s", text, usage);
    return (enum boundary)found->value;
}

static float damping(const char *text, gpuspec_error **err) {
    float value = 0;
    if (!gpuspec_type_parse(GPUSPEC_F32, text, &value, NULL) || !(value >= 0 && value <= 0.25))
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE,
                          "--damping takes a number from 0 to 0.25, not '%s'", text);
    return value;
}

bool options_read(struct options *options, int argc, char **argv, gpuspec_error **err) {
    *options = (struct options){.model = {.radius = 4, .boundary = PERIODIC}};
    struct model *model = &options->model;
    for (int key; !*err && (key = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (key) {
        case 'o': model->radius = multiple("--order", optarg, 2, 2, 2 * MAX_RADIUS, err) / 2; break;
        case 'b': model->boundary = boundary(optarg, err); break;
        case 'v': model->varying = true; break;
        case 'd': model->damping = damping(optarg, err); break;
        case 'p': options->has_source = true; break;
        case 'n': model->n = multiple("--size", optarg, 4, MIN_SIDE, MAX_SIDE, err); break;
        case 's': options->steps = whole_number("--steps", optarg, 3, INT_MAX, err); break;
        case 't': options->tries = whole_number("--tries", optarg, 1, INT_MAX, err); break;
        default: gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "%s", usage);
        }
    }
    if (optind < argc)
        gpuspec_error_set(err, GPUSPEC_ERROR_USAGE, "'%s' is no option\n%s", argv[optind], usage);
    return !*err;
}
