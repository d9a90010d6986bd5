/* The routines and types of Intel's Language Extensions for Offload. */
#ifndef OFFLOADCC_OFFLOAD_H
#define OFFLOADCC_OFFLOAD_H

#include <omp.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __INTEL_OFFLOAD
#define TARGET_ATTRIBUTE __attribute__((target(mic)))
#else
#define TARGET_ATTRIBUTE
#endif

typedef enum TARGET_TYPE { TARGET_NONE, TARGET_HOST, TARGET_MIC } TARGET_TYPE;

#define DEFAULT_TARGET_TYPE TARGET_MIC
#define DEFAULT_TARGET_NUMBER 0

typedef enum _Offload_result {
  OFFLOAD_SUCCESS,
  OFFLOAD_DISABLED,
  OFFLOAD_UNAVAILABLE,
  OFFLOAD_OUT_OF_MEMORY,
  OFFLOAD_PROCESS_DIED,
  OFFLOAD_ERROR
} _Offload_result;

typedef struct _Offload_status {
  _Offload_result result;
  int device_number;
  size_t data_sent, data_received;
} _Offload_status;

#define OFFLOAD_STATUS_INIT(status) ((status).result = OFFLOAD_DISABLED)
#define OFFLOAD_STATUS_INITIALIZER {OFFLOAD_DISABLED, -1, 0, 0}

typedef int64_t _Offload_stream;

int _Offload_number_of_devices(void);
/* Both are -1 on the host. */
int _Offload_get_device_number(void);
int _Offload_get_physical_device_number(void);
int _Offload_signaled(int device, void *tag);
void _Offload_report(int on);

/* processors is the default size of the stream's OpenMP teams. */
_Offload_stream _Offload_stream_create(int device, int processors);
int _Offload_stream_destroy(int device, _Offload_stream stream);
int _Offload_stream_delete(_Offload_stream stream);
/* Stream 0 stands for all of them, and device -1 likewise. */
int _Offload_stream_completed(int device, _Offload_stream stream);
int _Offload_stream_is_empty(_Offload_stream stream);
int _Offload_device_streams_completed(int device);

/* A device's OpenMP settings, from the host. */
void omp_set_num_threads_target(TARGET_TYPE type, int device, int threads);
int omp_get_max_threads_target(TARGET_TYPE type, int device);
int omp_get_num_procs_target(TARGET_TYPE type, int device);
void omp_set_dynamic_target(TARGET_TYPE type, int device, int dynamic);
int omp_get_dynamic_target(TARGET_TYPE type, int device);
void omp_set_nested_target(TARGET_TYPE type, int device, int nested);
int omp_get_nested_target(TARGET_TYPE type, int device);
void omp_set_schedule_target(TARGET_TYPE type, int device, omp_sched_t kind,
                             int chunk);
void omp_get_schedule_target(TARGET_TYPE type, int device, omp_sched_t *kind,
                             int *chunk);

/* Host and devices share one OpenMP library, so its locks serve for both. */
typedef struct omp_lock_target_t {
  omp_lock_t lock;
} omp_lock_target_t;

typedef struct omp_nest_lock_target_t {
  omp_nest_lock_t lock;
} omp_nest_lock_target_t;

#define OFFLOADCC_LOCK_ROUTINE(result, lead, verb, kind)                       \
  static __inline__ result omp_##verb##_##kind##_target(                       \
      TARGET_TYPE type, int device, omp_##kind##_target_t *target_lock) {      \
    (void)type;                                                                \
    (void)device;                                                              \
    lead omp_##verb##_##kind(&target_lock->lock);                              \
  }
OFFLOADCC_LOCK_ROUTINE(void, (void), init, lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), destroy, lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), set, lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), unset, lock)
OFFLOADCC_LOCK_ROUTINE(int, return, test, lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), init, nest_lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), destroy, nest_lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), set, nest_lock)
OFFLOADCC_LOCK_ROUTINE(void, (void), unset, nest_lock)
OFFLOADCC_LOCK_ROUTINE(int, return, test, nest_lock)
#undef OFFLOADCC_LOCK_ROUTINE

#ifdef __cplusplus
}
#endif

#endif
