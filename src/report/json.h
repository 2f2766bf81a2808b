#ifndef GSP_REPORT_JSON_H
#define GSP_REPORT_JSON_H

#include "config/json.h"

/* As gsp_json_from_value, but a string that is not UTF-8 is mended: a report must not fail on it.
 */
json_t *gsp_report_json(gsp_arena *arena, const gsp_value *value);

#endif
