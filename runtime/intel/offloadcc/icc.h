/* What Intel's compiler knows with no #include. A use of NAME that the program
 * does not declare is rewritten to offloadcc_iccNAME. Like abi.h, this comes
 * before the user's first line and includes no library header. It uses no
 * macros, which Clang does not expand when the input is preprocessed. */
#ifndef OFFLOADCC_ICC_H
#define OFFLOADCC_ICC_H

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for the colon of array notation while its types are checked. */
long offloadcc_section(void);

int offloadcc_posix_memalign(void **, unsigned long,
                             unsigned long) __asm__("posix_memalign");

static __inline__ __attribute__((unused)) void *
offloadcc_icc_mm_malloc(unsigned long __size, unsigned long __alignment) {
  void *__block;
  if (__alignment < sizeof(void *))
    __alignment = sizeof(void *);
  return offloadcc_posix_memalign(&__block, __alignment, __size) ? 0 : __block;
}

static __inline__ __attribute__((unused)) void
offloadcc_icc_mm_free(const volatile void *__block) {
  __builtin_free((void *)__block);
}

/* Unaligned vector loads cost no more here, so a false promise does no harm. */
static __inline__ __attribute__((unused)) void
offloadcc_icc__assume_aligned(const volatile void *__data,
                              unsigned long __alignment) {
  (void)__data;
  (void)__alignment;
}

static __inline__ __attribute__((unused)) void
offloadcc_icc__assume(int __condition) {
  (void)__condition;
}

static __inline__ __attribute__((unused)) void
offloadcc_icc_mm_delay_32(unsigned __cycles) {
  (void)__cycles;
  __builtin_ia32_pause();
}

static __inline__ __attribute__((unused)) void
offloadcc_icc_mm_delay_64(unsigned long __cycles) {
  offloadcc_icc_mm_delay_32((unsigned)__cycles);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_popcnt32(unsigned __bits) {
  return __builtin_popcount(__bits);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_popcnt64(unsigned long __bits) {
  return __builtin_popcountl(__bits);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_bit_scan_forward(unsigned __bits) {
  return __builtin_ctz(__bits);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_bit_scan_reverse(unsigned __bits) {
  return 31 - __builtin_clz(__bits);
}

static __inline__ __attribute__((unused)) unsigned long long
offloadcc_icc_rdtsc(void) {
  return __builtin_ia32_rdtsc();
}

/* These act on 32 bits, whatever the pointer's type. */
static __inline__ __attribute__((unused)) int
offloadcc_icc_InterlockedIncrement(volatile void *__value) {
  return __sync_add_and_fetch((volatile int *)__value, 1);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_InterlockedDecrement(volatile void *__value) {
  return __sync_sub_and_fetch((volatile int *)__value, 1);
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_InterlockedExchangeAdd(volatile void *__value, int __amount) {
  return __sync_fetch_and_add((volatile int *)__value, __amount);
}

/* MKL's automatic offload. MKL now runs on the host alone, and these report no
 * card and otherwise succeed. */
enum {
  offloadcc_icc_MKL_TARGET_NONE,
  offloadcc_icc_MKL_TARGET_HOST,
  offloadcc_icc_MKL_TARGET_MIC,
  offloadcc_icc_MKL_MIC_DEFAULT_TARGET_TYPE = offloadcc_icc_MKL_TARGET_MIC,
  offloadcc_icc_MKL_MIC_DEFAULT_TARGET_NUMBER = -1,
  offloadcc_icc_MKL_MIC_AUTO_WORKDIVISION = -1,
  offloadcc_icc_MKL_MIC_SUCCESS = 0
};

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_enable(void) {
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_disable(void) {
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_get_device_count(void) {
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_set_workdivision(int __type, int __number,
                                       double __share) {
  (void)__type;
  (void)__number;
  (void)__share;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_get_workdivision(int __type, int __number,
                                       double *__share) {
  (void)__number;
  *__share = __type == offloadcc_icc_MKL_TARGET_HOST;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_set_max_memory(int __type, int __number,
                                     unsigned long __size) {
  (void)__type;
  (void)__number;
  (void)__size;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_free_memory(int __type, int __number) {
  (void)__type;
  (void)__number;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_register_memory(int __is_on) {
  (void)__is_on;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_set_device_num_threads(int __type, int __number,
                                             int __count) {
  (void)__type;
  (void)__number;
  (void)__count;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_set_resource_limit(double __share) {
  (void)__share;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_set_offload_report(int __is_on) {
  (void)__is_on;
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_get_status(void) {
  return 0;
}

static __inline__ __attribute__((unused)) int
offloadcc_icc_mkl_mic_clear_status(void) {
  return 0;
}

#ifdef __cplusplus
}

/* Has the type of a variable that can hold its argument. */
template <class __Type> __Type offloadcc_value_of(__Type);
#endif

#endif
