/* What Intel's compiler knows with no #include. A use of NAME that the program
 * does not declare is rewritten to offloadcc_iccNAME. Like abi.h, this comes
 * before the user's first line and includes no library header. */
#ifndef OFFLOADCC_ICC_H
#define OFFLOADCC_ICC_H

#ifdef __cplusplus
extern "C" {
#endif

#define OFFLOADCC_ICC static __inline__ __attribute__((unused))

/* Stands for the colon of array notation while its types are checked. */
long offloadcc_section(void);

int offloadcc_posix_memalign(void **, __SIZE_TYPE__,
                             __SIZE_TYPE__) __asm__("posix_memalign");

OFFLOADCC_ICC void *offloadcc_icc_mm_malloc(__SIZE_TYPE__ __size,
                                            __SIZE_TYPE__ __alignment) {
  void *__block;
  if (__alignment < sizeof(void *))
    __alignment = sizeof(void *);
  return offloadcc_posix_memalign(&__block, __alignment, __size) ? 0 : __block;
}

OFFLOADCC_ICC void offloadcc_icc_mm_free(const volatile void *__block) {
  __builtin_free((void *)__block);
}

/* Unaligned vector loads cost no more here, so a false promise does no harm. */
OFFLOADCC_ICC void offloadcc_icc__assume_aligned(const volatile void *__data,
                                                 __SIZE_TYPE__ __alignment) {
  (void)__data;
  (void)__alignment;
}

OFFLOADCC_ICC void offloadcc_icc__assume(int __condition) { (void)__condition; }

OFFLOADCC_ICC void offloadcc_icc_mm_delay_32(unsigned __cycles) {
  (void)__cycles;
  __builtin_ia32_pause();
}

OFFLOADCC_ICC unsigned long long offloadcc_icc_rdtsc(void) {
  return __builtin_ia32_rdtsc();
}

/* These act on 32 bits, whatever the pointer's type. */
OFFLOADCC_ICC int offloadcc_icc_InterlockedIncrement(volatile void *__value) {
  return __sync_add_and_fetch((volatile int *)__value, 1);
}

OFFLOADCC_ICC int offloadcc_icc_InterlockedDecrement(volatile void *__value) {
  return __sync_sub_and_fetch((volatile int *)__value, 1);
}

OFFLOADCC_ICC int offloadcc_icc_InterlockedExchangeAdd(volatile void *__value,
                                                       int __amount) {
  return __sync_fetch_and_add((volatile int *)__value, __amount);
}

#undef OFFLOADCC_ICC

#ifdef __cplusplus
}
#endif

#endif
