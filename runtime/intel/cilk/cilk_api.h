/* Cilk Plus's runtime, which has one worker here. */
#ifndef OFFLOADCC_CILK_API_H
#define OFFLOADCC_CILK_API_H

enum { __CILKRTS_SET_PARAM_SUCCESS };

static __inline__ void __cilkrts_init(void) {}
static __inline__ void __cilkrts_end_cilk(void) {}
static __inline__ int __cilkrts_get_nworkers(void) { return 1; }
static __inline__ int __cilkrts_get_total_workers(void) { return 1; }
static __inline__ int __cilkrts_get_worker_number(void) { return 0; }

/* The parameters only tune. */
static __inline__ int __cilkrts_set_param(const char *__name,
                                          const char *__value) {
  (void)__name;
  (void)__value;
  return __CILKRTS_SET_PARAM_SUCCESS;
}

#endif
