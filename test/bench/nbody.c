#include "bench.h"
#include <math.h>

/* Each body's x, y and z lie n apart, in position and in force. */
__attribute__((noinline)) void attract(double *force, double *position, int n) {
#if ACC
#pragma acc parallel loop present(force[0 : 3 * n], position[0 : 3 * n])
#else
#if LEO
#pragma offload target(mic : 0) in(force, position : length(0) REUSE)in(n)
#endif
#pragma omp parallel for
#endif
  for (int i = 0; i < n; i++) {
    double fx = 0, fy = 0, fz = 0;
#if ACC
#pragma acc loop reduction(+ : fx, fy, fz)
#else
#pragma omp simd reduction(+ : fx, fy, fz)
#endif
    for (int j = 0; j < n; j++) {
      double dx = position[j] - position[i];
      double dy = position[n + j] - position[n + i];
      double dz = position[2 * n + j] - position[2 * n + i];
      double square = dx * dx + dy * dy + dz * dz + 0.01;
      double pull = 1 / (square * sqrt(square));
      fx += dx * pull;
      fy += dy * pull;
      fz += dz * pull;
    }
    force[i] = fx * fx;
    force[n + i] = fy * fy;
    force[2 * n + i] = fz * fz;
  }
}

int main(void) {
  int n = 2048, size = 3 * n;
  double *force = numbers(size, 1), *position = numbers(size, 2);
#if ACC
#pragma acc enter data copyin(force[0 : size], position[0 : size])
#elif LEO
#pragma offload_transfer target(mic : 0) in(force, position : length(size) KEEP)
#endif
  TIME(20, 1) attract(force, position, n);
#if ACC
#pragma acc exit data copyout(force[0 : size])
#elif LEO
#pragma offload_transfer target(mic : 0) out(force : length(size) FREE)
#endif
  return report(checksum(force, size));
}
