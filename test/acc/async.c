// RUN: %offloadcc -O1 %s -o %t && %t
#include <assert.h>
#include <openacc.h>

int main(void) {
  enum { N = 1000 };
  static int A[N], B[N];
  int Sum = 0, Round;
#pragma acc enter data create(A, B) async(1)
  // A scalar's value is taken at the directive, not when the kernel starts.
  for (Round = 0; Round < 10; Round++) {
#pragma acc parallel loop async(1)
    for (int I = 0; I < N; I++)
      A[I] = Round ? A[I] + Round : 0;
  }
#pragma acc parallel loop wait(1) async(2)
  for (int I = 0; I < N; I++)
    B[I] = 2 * A[I];
#pragma acc wait(queues : 2) async
#pragma acc update host(B) async
#pragma acc wait
  assert(B[N - 1] == 90 && A[0] == 0 && acc_async_test_all());

#pragma acc kernels async(3)
  {
    for (int I = 0; I < N; I++)
      Sum += A[I];
    for (int I = 0; I < N; I++)
      B[I] = Sum;
  }
#pragma acc exit data copyout(B) delete(A) wait(3)
  assert(B[7] == 45 * N && Sum == 45 * N);

#pragma acc set default_async(4)
  assert(acc_get_default_async() == 4);
}
