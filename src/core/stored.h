/* A program's stored tuning results, and which of them an order takes. */
#ifndef GSP_CORE_STORED_H
#define GSP_CORE_STORED_H

#include "core/order.h"

/* NULL if the context keeps no results. */
const char *gsp_results_directory(const gpuspec_program *program, gsp_arena *arena);
/* Reads them at first need. `results` may be NULL. */
bool gsp_program_results(gpuspec_program *program, gsp_results *results, gpuspec_error **err);
/* After a new one is stored. */
void gsp_program_forget_results(gpuspec_program *program);

bool gsp_result_suits(const gsp_result *result, const gsp_order *order);
/* `after` is NULL, or a result that the answer must come after, in order of nearness. */
const gsp_result *gsp_nearest_result(const gsp_order *order, const gsp_result *after);
/* The arch under which the order's device stores results. */
const char *gsp_result_arch(const gsp_order *order);

/* A size that was tuned stays as it is. Any other keeps five bits of each extent, so that endless
 * sizes make few keys. */
gpuspec_size gsp_size_for_lookup(gpuspec_program *program, const gpuspec_size *size);

#endif
