// Right code that looks much like each rule's fault.
// RUN: %offloadcc --lint -Werror -fopenmp %s
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void elsewhere(double *);
struct pair {
  double sent[8], kept[8];
};

double written_before_read(double *a, int n) {
#pragma acc parallel loop copyout(a[0 : n])
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    for (int j = 0; j < n; j++)
      a[i] += j;
  }
  return a[0];
}

void triangle(double *a, int n) {
#pragma acc serial copyout(a[0 : n])
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = 0; j < i; j++)
      sum += a[j];
    a[i] = sum;
  }
}

void read_on_later_trips(double *a, double *old, int n) {
#pragma acc data copy(a[0 : n]) create(old[0 : n])
  for (int t = 0; t < 4; t++) {
    if (t > 0) {
#pragma acc parallel loop
      for (int i = 0; i < n; i++)
        a[i] += old[i];
    }
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      old[i] = a[i];
  }
}

void written_under_another_name(double *a, double *b, int n) {
  double *same = b;
#pragma acc data copyout(a[0 : n]) create(b[0 : n])
  {
#pragma acc parallel loop present(same[0 : n])
    for (int i = 0; i < n; i++)
      same[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] = b[i];
  }
}

double boundary_only(double *a, int n) {
#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 1; i < n; i++)
    a[i] = 0;
  return a[0];
}

double other_member(void) {
  struct pair p = {{0}, {0}};
#pragma acc parallel loop copyin(p)
  for (int i = 0; i < 8; i++)
    p.sent[i] = 1;
  return p.kept[0];
}

double fetched_by_a_call(double *a, int n) {
  double seen;
#pragma acc data copyin(a[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] = 0;
    elsewhere(a);
    seen = a[0];
  }
  return seen;
}

double last_reference_copies(double *a, int n) {
#pragma acc enter data copyin(a[0 : n])
#pragma acc data copyout(a[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += 1;
#pragma acc exit data delete(a[0 : n])
  }
  return a[0];
}

double on_the_other_arm(double *a, int n, int device) {
  if (device) {
#pragma acc parallel loop copyin(a[0 : n])
    for (int i = 0; i < n; i++)
      a[i] = 0;
  } else {
    return a[0];
  }
  return 0;
}

double other_half_arrives(double *a, int n) {
#pragma acc data copyin(a[0 : n])
  {
#pragma acc update self(a[0 : n / 2]) async(1)
    printf("%f\n", a[n - 1]);
#pragma acc wait
  }
  return a[0];
}

void guarded_neighbour(double *a, double *b, int n) {
#pragma acc parallel loop copyin(a[0 : n]) copyout(b[0 : n])
  for (int i = 0; i < n; i++)
    b[i] = i > 0 ? a[i - 1] : 0;
}

void bytes_are_elements(char *raw, double *a, size_t size, int n) {
#pragma acc data copy(raw[0 : n * sizeof(double)], a[0 : size / sizeof(double)])
  elsewhere(a);
}

double reductions_elsewhere(double *a, int n) {
  double sum = 0;
#pragma acc parallel copyin(a[0 : n]) reduction(+ : sum)
#pragma acc loop
  for (int i = 0; i < n; i++)
    sum += a[i];
#pragma acc kernels loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    sum += a[i];
#pragma offload target(mic) in(a : length(n))
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    sum += a[i];
  }
  return sum;
}

void needed_transfers(double *a, int n) {
  for (int t = 0; t < 4; t++) {
    a[0] = t;
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
      a[i] += 1;
  }
  for (int t = 0; t < 4; t++) {
#pragma acc parallel loop copy(a[t * n : n])
    for (int i = 0; i < n; i++)
      a[t * n + i] += 1;
  }
  for (int t = 0; t < 4; t++) {
    clock_t start = clock();
#pragma acc data copy(a[0 : n])
    {
    }
    printf("%ld\n", clock() - start);
  }
}

int wrapsToZero(unsigned Count) {
  int Values[100];
#pragma acc serial copyout(Values)
  for (unsigned I = -3U; I != Count - 3; ++I)
    Values[I + 3] = 1;
  return Values[0];
}

int guardedByLoop(int Extra) {
  int Values[100];
#pragma acc serial copyout(Values)
  for (int I = 0; I < 100; ++I) {
    Values[I] = 0;
    for (int K = 0; K < Extra; ++K)
      Values[I + 100] = 1;
  }
  return Values[0];
}
