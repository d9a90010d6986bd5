// OpenMP inside LEO regions.
// RUN: %gpucc -fopenmp -O2 %s -o %t
// RUN: %simt %t | FileCheck %s
// RUN: %simt STAND_IN_ORDER=forward %t | FileCheck %s
// RUN: %simt STAND_IN_ORDER=backward %t | FileCheck %s
#include <omp.h>
#include <stdio.h>

enum { N = 2000, Side = 37 };

#pragma offload_attribute(push, target(mic))
static void scale(double *Values, int Count, double By) {
#pragma omp parallel for
  for (int I = 0; I < Count; ++I)
    Values[I] *= By;
}

static void addOne(double *Values, int Count) {
#pragma omp for
  for (int I = 0; I < Count; ++I)
    Values[I] += 1;
}
#pragma offload_attribute(pop)

static double total(const double *Values, int Count) {
  double Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += Values[I];
  return Sum;
}

static double A[N];

static void loops(double *A) {
  double Sum = 0;
  float Most = -1;
  int Last = -1, Twice;
#pragma offload target(mic) out(A : length(N))
#pragma omp parallel for reduction(+ : Sum) reduction(max : Most)              \
    private(Twice) lastprivate(Last)
  for (int I = 0; I < N; ++I) {
    Twice = 2 * I;
    A[I] = Twice;
    Sum += A[I];
    Most = I % 700 > Most ? I % 700 : Most;
    Last = I;
  }
  printf("%.0f %.0f %.0f %d\n", total(A, N), Sum, Most, Last);
  // CHECK: 3998000 3998000 699 1999

#pragma offload target(mic) inout(A : length(N))
#pragma omp parallel for collapse(2)
  for (int Y = 0; Y < Side; ++Y)
    for (unsigned long X = Side; X > 0; --X)
      A[Y * Side + X - 1] = 1;
  printf("%.0f\n", total(A, Side * Side)); // CHECK-NEXT: 1369

  int Counts[3] = {0};
#pragma offload target(mic)
  {
#pragma omp parallel for schedule(dynamic, 3)
    for (int I = 0; I < N; ++I) {
#pragma omp atomic
      Counts[0] += I;
    }
#pragma omp parallel for schedule(static, 7)
    for (int I = 0; I < 100; ++I) {
#pragma omp critical
      Counts[1] += I;
    }
#pragma omp parallel for reduction(+ : Counts[2 : 1]) if (Counts[1] == 0)
    for (int I = 0; I < 5; ++I)
      Counts[2] += I;
  }
  printf("%d %d %d\n", Counts[0], Counts[1], Counts[2]);
  // CHECK-NEXT: 1999000 4950 10
}

// The team sees the serial code's locals, and each step sees the last one's work.
static void steps(double *A) {
  double Result;
#pragma offload target(mic) out(A : length(N))
  {
    double Local[64];
    for (int I = 0; I < 64; ++I)
      Local[I] = 1;
    for (int Step = 0; Step < 3; ++Step)
      scale(Local, 64, 2);
    addOne(Local, 64);
    int Singles = 0;
#pragma omp parallel
    {
#pragma omp for
      for (int I = 0; I < N; ++I)
        A[I] = Local[I % 64];
#pragma omp single
      Singles += A[N - 1];
      addOne(A, N);
#pragma omp for
      for (int I = 0; I < N / 500; ++I)
        scale(A + I * 500, 500, I);
    }
    Result = Singles + A[N - 1];
  }
  printf("%.0f %.0f\n", Result, total(A, N)); // CHECK-NEXT: 39 30000
}

// Code that can tell how many threads it has gets what it asked for.
static void teams(void) {
  int Seen[8] = {0}, Size = 0, Members = 0, Votes = 0, Owners[10], Sections = 0;
#pragma offload target(mic)
  {
    omp_set_num_threads(8);
#pragma omp parallel
    {
      Seen[omp_get_thread_num()] = 1;
#pragma omp barrier
#pragma omp master
      for (int I = 0; I < omp_get_num_threads(); ++I)
        Size += Seen[I];
    }
#pragma omp parallel num_threads(5)
#pragma omp atomic
    ++Members;
#pragma omp parallel reduction(+ : Votes)
    Votes = 1;
#pragma omp parallel for num_threads(3) schedule(static)
    for (int I = 0; I < 10; ++I)
      Owners[I] = omp_get_thread_num();
#pragma omp parallel sections reduction(+ : Sections)
    {
#pragma omp section
      Sections += 1;
#pragma omp section
      Sections += 10;
    }
  }
  printf("%d %d %d %d%d%d %d\n", Size, Members, Votes, Owners[3], Owners[4],
         Owners[9], Sections);
  // CHECK-NEXT: 8 5 8 012 11
}

int main(void) {
  loops(A);
  steps(A);
  teams();
}
