// Rows behind pointers are copied with no clause, if each is used alike.
// RUN: %offloadcc -O2 -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: not %t triangle 2>&1 | FileCheck %s --check-prefix=TRIANGLE
#include <assert.h>
#include <stdlib.h>

static void smooth(int N, double **In, double **Out) {
  // CHECK-DAG: implicit copyin(In[0:N][1:
  // CHECK-DAG: implicit copy(Out[1:{{.*}}][1:
#pragma acc kernels
  for (int I = 1; I < N - 1; ++I)
    for (int J = 1; J < N - 1; ++J)
      Out[I][J] = In[I - 1][J] + In[I + 1][J];
}

static void clearTriangle(int N, double **Rows) {
  // TRIANGLE: the region follows 'Rows', a host pointer
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    for (int J = 0; J <= I; ++J)
      Rows[I][J] = 0;
}

int main(int Count, char **Words) {
  enum { N = 6 };
  double *Apart[N], *Joined[N], *Block = calloc(N * N, sizeof(double));
  for (int I = 0; I < N; ++I) {
    Apart[I] = calloc(N, sizeof(double));
    Apart[I][4] = I;
    Joined[I] = Block + I * N;
  }
  smooth(N, Apart, Joined);
  assert(Joined[4][4] == 8 && Joined[1] == Block + N);

  double **In = Joined, **Out = Apart;
#pragma acc data copyin(In[0 : N][0 : N]) copy(Out[0 : N][0 : N])
  {
    smooth(N, In, Out);
    assert(Apart[3][4] == 3);
  }
  assert(Apart[3][4] == 12);
  if (Count > 1)
    clearTriangle(N, Apart);
}
