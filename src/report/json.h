#ifndef GSP_REPORT_JSON_H
#define GSP_REPORT_JSON_H

#include "config/json.h"

/* As gsp_json_from_value, but it mends a string that is not UTF-8. */
json_t *gsp_report_json(gsp_arena *arena, const gsp_value *value);

#endif
