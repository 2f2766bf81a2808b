/* What an ask of the model costs as results pile up, in a space of 10^9 combinations. */
#include "../measure.h"

#include <gpuspec/search.h>
#include <math.h>

enum { AXES = 9, SIDE = 10, IN_FLIGHT = 16, STAGES = 3 };
static const int stage_ends[STAGES] = {100, 500, 2000};

static bool allows(const uint32_t *point, void *calls) {
    ++*(long *)calls;
    return point[0] * point[1] < 30 && point[2] % (point[3] % 3 + 1) == 0;
}

static double cost_of(const uint32_t *point) {
    double sum = 0;
    for (int axis = 0; axis < AXES; axis++)
        sum += pow((double)point[axis] - axis, 2);
    return sum;
}

static gpuspec_search *new_search(long *calls) {
    static const double values[SIDE] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    gpuspec_axis axes[AXES];
    for (int axis = 0; axis < AXES; axis++)
        axes[axis] = (gpuspec_axis){SIDE, values};
    return gpuspec_search_new(
        GPUSPEC_SEARCH(.axes = axes, .axis_count = AXES, .allows = allows, .user = calls), &err);
}

/* Tells the oldest point that is out, and returns the milliseconds to ask for one in its place. */
static double time_ask(gpuspec_search *search, int asked) {
    static uint32_t points[IN_FLIGHT][AXES];
    uint32_t *point = points[asked % IN_FLIGHT];
    if (asked >= IN_FLIGHT)
        gpuspec_search_tell(search, point, cost_of(point), &err);
    double start = seconds_now();
    gpuspec_search_ask(search, point, &err);
    stop_on_error();
    return 1e3 * (seconds_now() - start);
}

int main(void) {
    long calls = 0;
    gpuspec_search *search = new_search(&calls);
    printf("\nsearch: one ask, with %d in flight\n", IN_FLIGHT);
    for (int stage = 0, asked = 0; stage < STAGES; stage++) {
        int first = asked, count = stage_ends[stage] - first;
        double total = 0, longest = 0;
        for (calls = 0; asked < stage_ends[stage]; asked++) {
            double milliseconds = time_ask(search, asked);
            total += milliseconds;
            longest = fmax(longest, milliseconds);
        }
        printf("asks %4d to %4d: mean %.1f ms, longest %.1f ms, %ld calls of the filter\n",
               first + 1, asked, total / count, longest, calls / count);
    }
    gpuspec_search_free(search);
    return EXIT_SUCCESS;
}
