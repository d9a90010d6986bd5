// A LEO region that is one OpenMP loop runs as a plain kernel.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %gpucc -O2 -fopenmp -save-temps %s -o run
// RUN: not grep -E 'offloadcc: .* (team|heap)' run.ptx
// RUN: OFFLOADCC_DEVICE=cpu ./run && %simt ./run
// RUN: %simt STAND_IN_SHAPE=h100 ./run
// RUN: %gpucxx -x c++ -g -fopenmp %s -o run && %simt ./run
#include <assert.h>

enum { N = 1500 };
static int Storage[N], Other[N];

static void fill(int *Values, int Count, int Scale) {
  int I, Twice;
#pragma offload target(mic) out(Values : length(Count))
#pragma omp parallel for private(Twice) firstprivate(Scale)
  for (I = Count - 1; I >= 0; --I) {
    Twice = 2 * I;
    Values[I] = Twice * Scale;
  }
  for (I = 0; I < Count; ++I)
    assert(Values[I] == 2 * I * Scale);
}

static void reduces(int *Values, int Rows) {
  long Sum = 7;
  int Most = -1, Last = -1, Visits = 0;
#pragma offload target(mic) in(Values : length(N))
#pragma omp parallel for collapse(2) reduction(+ : Sum) reduction(max : Most)  \
    lastprivate(Last)
  for (int Row = 0; Row < Rows; ++Row)
    for (unsigned K = 0; K < 100; ++K) {
      Last = Values[Row * 100 + K];
      Sum += Last;
      Most = Last > Most ? Last : Most;
#pragma omp atomic
      ++Visits;
    }
  assert(Sum == 7 + N * (N - 1L) && Visits == N);
  assert(Most == 2 * (N - 1) && Last == Most);
}

static void schedules(int *Values, int Chunk) {
  int Found = 0;
#pragma offload target(mic) inout(Values : length(N))
#pragma omp parallel for schedule(dynamic, Chunk)
  for (int I = 0; I < N; ++I)
    if (++Values[I] == 2001)
      Found = I;
#pragma offload target(mic) inout(Values : length(N))
#pragma omp parallel for simd schedule(static, 7)
  for (long I = 0; I < N; I += 2)
    --Values[I];
  assert(Found == 1000);
  for (int I = 0; I < N; ++I)
    assert(Values[I] == 2 * I + I % 2);
}

// The device's count and pointer are not the host's.
static void keepsValues(int *Values) {
  int Count = N, Sent = 600;
#pragma offload_transfer target(mic) in(Count)in(Values : length(N) free_if(0))
  int *Original = Values;
  Count = 1;
  Values = Other;
#pragma offload target(mic) nocopy(Count, Values)
#pragma omp parallel for
  for (int I = 0; I < Count; ++I)
    Values[I] = 5;
  Values = Original;
#pragma offload target(mic) in(Sent : into(Count))nocopy(Count)                \
    out(Values : length(N) alloc_if(0))
#pragma omp parallel for
  for (int I = 0; I < Count; ++I)
    ++Values[I];
  for (int I = 0; I < N; ++I)
    assert(Values[I] == 5 + (I < 600));
}

int main(void) {
  fill(Storage, 0, 3);
  fill(Storage, 257, 3);
  fill(Storage, N, 1);
  reduces(Storage, N / 100);
  schedules(Storage, 3);
  keepsValues(Storage);
}
