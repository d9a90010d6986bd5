/* What nvc's openacc.h has beyond the standard. */
#ifndef OFFLOADCC_NVC_H
#define OFFLOADCC_NVC_H

#include "kernel.h"
/* nvc knows printf and malloc with no header of the program's. */
#include <stdio.h>
#include <stdlib.h>

/* The caller's place at each level of parallelism. */
#define __pgi_gangidx() ((int)offloadcc_rank(OFFLOADCC_GANGS))
#define __pgi_workeridx() ((int)offloadcc_current_lane(OFFLOADCC_WORKER))
#define __pgi_vectoridx() ((int)offloadcc_current_lane(OFFLOADCC_VECTOR))

/* CUDA's atomic functions, each of which returns the old value. They are
 * templates, so a program's own functions of these names are preferred. */
#ifdef __cplusplus
extern "C++" {

/* Only the pointer decides the type. */
template <class Type> struct offloadcc_pointee {
  typedef Type type;
};

#define OFFLOADCC_ATOMIC_UPDATE(name, result)                                  \
  template <class Type>                                                        \
  inline Type name(Type *target,                                               \
                   typename offloadcc_pointee<Type>::type value) {             \
    Type old, next;                                                            \
    __atomic_load(target, &old, __ATOMIC_RELAXED);                             \
    do                                                                         \
      next = result;                                                           \
    while (!__atomic_compare_exchange(target, &old, &next, true,               \
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));    \
    return old;                                                                \
  }

OFFLOADCC_ATOMIC_UPDATE(atomicAdd, old + value)
OFFLOADCC_ATOMIC_UPDATE(atomicSub, old - value)
OFFLOADCC_ATOMIC_UPDATE(atomicExch, value)
OFFLOADCC_ATOMIC_UPDATE(atomicMin, value < old ? value : old)
OFFLOADCC_ATOMIC_UPDATE(atomicMax, old < value ? value : old)
OFFLOADCC_ATOMIC_UPDATE(atomicAnd, old &value)
OFFLOADCC_ATOMIC_UPDATE(atomicOr, old | value)
OFFLOADCC_ATOMIC_UPDATE(atomicXor, old ^ value)
OFFLOADCC_ATOMIC_UPDATE(atomicInc, old >= value ? 0 : old + 1)
OFFLOADCC_ATOMIC_UPDATE(atomicDec, old == 0 || old > value ? value : old - 1)
#undef OFFLOADCC_ATOMIC_UPDATE

template <class Type>
inline Type atomicCAS(Type *target, typename offloadcc_pointee<Type>::type old,
                      typename offloadcc_pointee<Type>::type value) {
  __atomic_compare_exchange(target, &old, &value, false, __ATOMIC_RELAXED,
                            __ATOMIC_RELAXED);
  return old;
}
}
#endif

#endif
