// A gang's small private arrays, and what `cache` names, lie in shared memory.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %gpucc -O2 -Minfo -save-temps %s -o run 2>&1 | FileCheck %s
// RUN: test "$(grep -c '\.shared \.align.*gang' run.ptx)" = 5
// RUN: OFFLOADCC_DEVICE=cpu ./run && %simt ./run
// RUN: %simt STAND_IN_ORDER=forward ./run && %simt STAND_IN_ORDER=backward ./run
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

enum { Rows = 5, Width = 300, N = Rows * Width };

static int *ramp(void) {
  int *Values = malloc(N * sizeof *Values);
  for (int I = 0; I < N; ++I)
    Values[I] = I * I % 1009;
  return Values;
}

static void reverseRows(int *Out, const int *In) {
  int Sums[Width];
  // CHECK: [[@LINE+1]], On a GPU: shared memory for 'Sums', 1200 bytes in each block
#pragma acc parallel loop gang private(Sums) copyin(In[0 : N])                 \
    copyout(Out[0 : N])
  for (int Row = 0; Row < Rows; ++Row) {
    // CHECK: [[@LINE+1]], On a GPU: shared memory for 'Line'
    int Line[Width];
#pragma acc loop vector
    for (int J = 0; J < Width; ++J)
      Line[Width - 1 - J] = In[Row * Width + J];
    Line[0] += Row;
#pragma acc loop vector
    for (int J = 0; J < Width; ++J)
      Sums[J] = Line[J] + Line[0];
#pragma acc loop vector
    for (int J = 0; J < Width; ++J)
      Out[Row * Width + J] = Sums[(J + 7) % Width];
  }
  for (int I = 0; I < N; ++I) {
    int Row = I / Width, J = (I + 7) % Width, Last = (Row + 1) * Width - 1;
    assert(Out[I] == In[Last - J] + In[Last] + Row * (J ? 1 : 2));
  }
}

// Each iteration of the inner loop wants the array to itself.
static void scratch(int *Out, const int *In) {
#pragma acc parallel loop gang copyin(In[0 : N]) copyout(Out[0 : N])
  for (int Row = 0; Row < Rows; ++Row) {
    // CHECK: [[@LINE+1]], On a GPU: local memory for 'Pair', 8 bytes in each thread
    int Pair[2];
#pragma acc loop
    for (int J = 0; J < Width; ++J) {
      Pair[0] = In[Row * Width + J];
      Pair[1] = J;
      Out[Row * Width + J] = Pair[J % 2];
    }
  }
  for (int I = 0; I < N; ++I)
    assert(Out[I] == (I % 2 ? I % Width : In[I]));
}

// The section is too small, and would run past both ends of the data.
static void smooth(int *Out, const int *In, int Count) {
#pragma acc parallel loop copyin(In[0 : Count]) copyout(Out[0 : Count])
  for (int I = 0; I < Count; ++I) {
    // CHECK: [[@LINE+1]], On a GPU: 'In' is cached in shared memory
#pragma acc cache(In[I - 1 : 2])
    int Sum = 0;
    for (int K = -2; K <= 2; ++K)
      if (I + K >= 0 && I + K < Count)
        Sum += In[I + K];
    Out[I] = Sum;
  }
}

static void checkSmooth(int *Out, const int *In, int Count) {
  for (int I = 0; I < Count; ++I) {
    for (int K = I < 2 ? 0 : I - 2; K <= I + 2 && K < Count; ++K)
      Out[I] -= In[K];
    assert(Out[I] == 0);
  }
}

static void rowSums(int *restrict Out, const int *restrict In) {
#pragma acc parallel loop gang copyin(In[0 : N]) copyout(Out[0 : Rows])
  for (int Row = 0; Row < Rows; ++Row) {
    // CHECK: [[@LINE+1]], On a GPU: 'In' is cached in shared memory
#pragma acc cache(readonly : In[Row * Width : Width])
#pragma acc loop vector
    for (int J = 0; J < 1; ++J)
      Out[Row + J] = In[Row * Width + J] + In[Row * Width + Width - 1];
  }
  for (int Row = 0; Row < Rows; ++Row)
    assert(Out[Row] == In[Row * Width] + In[Row * Width + Width - 1]);
}

// No mapping says where the data ends.
static void unmapped(int *Out, int *In) {
  int *OnDevice = acc_malloc(N * sizeof *In);
  acc_memcpy_to_device(OnDevice, In, N * sizeof *In);
#pragma acc parallel loop copyout(Out[0 : N]) no_create(OnDevice[0 : N])
  for (int I = 1; I < N; ++I) {
    // CHECK: [[@LINE+1]], On a GPU: 'OnDevice' is cached in shared memory
#pragma acc cache(OnDevice[I - 1 : 2])
    Out[I] = OnDevice[I] - OnDevice[I - 1];
  }
  for (int I = 1; I < N; ++I)
    assert(Out[I] == In[I] - In[I - 1]);
  acc_free(OnDevice);
}

static void overlapping(int *Out, const int *In) {
#pragma acc parallel loop copy(Out[0 : N]) copyin(In[0 : N])
  for (int I = 0; I < N; ++I) {
    // CHECK: [[@LINE+1]], On a GPU: 'In' is left to the L1 cache, as the loop may write it
#pragma acc cache(In[I])
    Out[I] = 1;
    Out[I] += In[I];
  }
  for (int I = 0; I < N; ++I)
    assert(Out[I] == 2);
}

int main(void) {
  int *In = ramp(), *Out = ramp();
  reverseRows(Out, In);
  scratch(Out, In);
  for (int Count = 1; Count < N; Count = Count * 4) {
    smooth(Out, In + 3, Count);
    checkSmooth(Out, In + 3, Count);
  }
  rowSums(Out, In);
  unmapped(Out, In);
  overlapping(Out, Out);
  free(In);
  free(Out);
}
