#ifndef GSP_BASE_CLOCK_H
#define GSP_BASE_CLOCK_H

/* Seconds on a clock that never jumps. */
double gsp_now(void);
/* Processor seconds that this thread has used, which a busy machine does not stretch. */
double gsp_thread_seconds(void);

#endif
