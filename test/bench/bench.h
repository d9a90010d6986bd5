/* What the benchmark programs share. Each is built with one of ACC, LEO, OMP or
 * TARGET defined, and prints its best time in seconds and a checksum. */
#ifndef BENCH_H
#define BENCH_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define FREE alloc_if(0) free_if(1)

static double best = 1e30, started;

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static inline void start(void) { started = now(); }

static inline void stop(long repeats) {
  double each = (now() - started) / repeats;
  best = each < best ? each : best;
}

/* Runs the next statement `repeats` times in each of `samples` timings. */
#define TIME(samples, repeats)                                                 \
  for (int sample = 0; sample < (samples) && (start(), 1);                     \
       stop(repeats), sample++)                                                \
    for (long repeat = 0; repeat < (repeats); repeat++)

/* Multiples of 1/16 below 1, so that most sums are exact in any order. */
static inline double *numbers(long count, unsigned seed) {
  double *values = aligned_alloc(64, (count + 8) / 8 * 64);
  for (long i = 0; i < count; i++) {
    seed = seed * 1664525 + 1013904223;
    values[i] = (seed >> 28) / 16.0;
  }
  return values;
}

static inline double checksum(const double *values, long count) {
  double sum = 0;
  for (long i = 0; i < count; i++)
    sum += values[i] * (i % 7 + 1);
  return sum;
}

static inline int report(double result) {
  printf("%.6e %.12e\n", best, result);
  return 0;
}

#endif
