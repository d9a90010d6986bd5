// A parameter declared as an array has the length that its declaration gives.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc --lint -Wno-offload-lost-result -DWRONG -Xclang -verify %s
#include <assert.h>
#define ROWS 6

static void fixed(double In[ROWS + 0][4], double Out[ROWS][4]) {
#pragma acc data copyin(In) copyout(Out[ : ][ : ])
  {
#pragma acc parallel loop
    for (int I = 0; I < ROWS; ++I)
      for (int J = 0; J < 4; ++J)
        Out[I][J] = In[I][J] + 1;
    assert(Out[ROWS - 1][3] == 0);
  }
}

static void varying(int N, int M, double Cells[N][M]) {
#pragma acc parallel loop copy(Cells)
  for (int I = 0; I < N; ++I)
    Cells[I][M - 1] *= 2;
}

#ifdef WRONG
void shrinks(int N, double Cells[N]) {
  --N;
  // expected-error@+2 {{cannot tell how many elements of 'Cells'}}
  // expected-note@+1 {{give a length}}
#pragma acc parallel loop copy(Cells)
  for (int I = 0; I <= N; ++I)
    Cells[I] = 0;
}
#endif

int main(void) {
  static double In[ROWS][4], Out[ROWS][4];
  In[ROWS - 1][3] = 2;
  fixed(In, Out);
  varying(ROWS, 4, Out);
  assert(Out[0][0] == 1 && Out[ROWS - 1][3] == 6);
}
