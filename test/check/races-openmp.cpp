// Races in the OpenMP loops of a LEO region, and loops that have none.
// RUN: %offloadcxx --check -O2 -fopenmp %s -o %t && not %t 2> %t.log
// RUN: FileCheck %s --implicit-check-not='offload check' < %t.log
// RUN: %offloadcxx --check -O0 -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=1 not %t 2>&1 | diff - %t.log
#include <cstdlib>
#include <omp.h>
#include <string>
#include <vector>

enum { N = 32 };

static void sharedIndex(int *a) {
  int k;
#pragma offload target(mic) inout(a : length(N *N))
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    for (k = 0; k < N; k++)
      a[i * N + k] += k;
  // CHECK: races-openmp.cpp:[[@LINE-2]]: offload check: iterations race on 'k': iteration i = 1 overwrites what iteration i = 0 wrote
  // CHECK: races-openmp.cpp:[[@LINE-5]]: note: if 'k' is a temporary, add 'private(k)'
}

__attribute__((target(mic))) static int histogram(const int *a) {
  int *bins = static_cast<int *>(std::calloc(4, sizeof(int))), sum = 0;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic, 2) collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        bins[j % 4] += a[i * N + j] + 1;
    // CHECK: races-openmp.cpp:[[@LINE-1]]: offload check: iterations race on 'bins': iteration i = 0, j = 4 updates what iteration i = 0, j = 0 wrote
    // CHECK: note: put '#pragma omp atomic' before each update of 'bins'
#pragma omp for
    for (int i = 0; i < 4; i++)
      sum += bins[i];
    // CHECK: races-openmp.cpp:[[@LINE-1]]: offload check: iterations race on 'sum'
    // CHECK: note: give 'sum' a 'reduction' clause
  }
  std::free(bins);
  return sum;
}

static void unset(int *a) {
  int scale = 2;
#pragma offload target(mic) inout(a : length(N))
#pragma omp parallel for private(scale)
  for (int i = 0; i < N; i++)
    a[i] *= scale;
  // CHECK: races-openmp.cpp:[[@LINE-1]]: offload check: the device reads 'scale', which is private and has not been set
}

__attribute__((target(mic))) static bool raceFree(int *a) {
  int locked = 0, atomic = 0, reduced = 0, last = 0, slots[64] = {}, team = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel
  {
    int *own = new int[2];
#pragma omp for reduction(+ : reduced) lastprivate(last)
    for (int i = 0; i < N; i++) {
      std::vector<int> temporary(3, i);
      std::string text(40, 'a' + i % 3);
      text[0] = 'z';
      own[0] = temporary[1];
      reduced += last = own[0];
#pragma omp atomic
      atomic += i;
      if (i % 2) {
#pragma omp critical
        a[0] += i;
      } else {
        omp_set_lock(&lock);
        locked += i;
        omp_unset_lock(&lock);
      }
    }
    delete[] own;
  }
  // A team that asks for its threads' numbers keeps its size.
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < N; i++) {
    slots[omp_get_thread_num()] += i;
    if (i == 0)
      team = omp_get_num_threads();
  }
  return reduced == 496 && atomic == 496 && locked == 240 && last == 31 &&
         slots[0] + slots[1] + slots[2] == 496 && team == 3;
}

int main() {
  int *a = new int[N * N](), right = 0;
  sharedIndex(a);
#pragma offload target(mic) in(a : length(N *N))
  histogram(a);
  unset(a);
#pragma offload target(mic) in(a : length(N *N))
  right = raceFree(a);
  if (!right)
    std::abort();
  // The host's own loops are no concern of the checker's.
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; i++)
    a[0] = i;
}
// CHECK: offload check: 4 faults
