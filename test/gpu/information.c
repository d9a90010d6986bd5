// -Minfo says how a GPU runs each loop.
// RUN: %offloadcc -fopenmp -Minfo -fsyntax-only %s 2>&1 \
// RUN:   | grep 'On a GPU' | FileCheck %s --match-full-lines

void transposes(float *Out, const float *In, int N) {
  // CHECK: [[@LINE+2]], On a GPU: a thread for each iteration, in blocks of 32 x 8 threads (blockIdx.x, threadIdx.x, blockIdx.y, threadIdx.y)
#pragma acc parallel loop tile(32, 8) deviceptr(Out, In)
  for (int Y = 0; Y < N; ++Y)
    for (int X = 0; X < N; ++X)
      // CHECK-NEXT: [[@LINE+1]], On a GPU: 'In[X * N + Y]' is not coalesced, as neighbouring values of 'X' do not give neighbouring addresses
      Out[Y * N + X] = In[X * N + Y];
}

void sumsRows(float *Sums, const float *In, int N) {
  // CHECK-NEXT: [[@LINE+2]], On a GPU: a block for each iteration, in blocks of 128 threads (blockIdx.x)
#pragma acc parallel loop gang vector_length(128) deviceptr(Sums, In)
  for (int Y = 0; Y < N; ++Y) {
    float Sum = 0;
    // CHECK-NEXT: [[@LINE+2]], On a GPU: shared within blocks of 128 threads (threadIdx.x)
#pragma acc loop vector reduction(+ : Sum)
    for (int X = 0; X < N; ++X)
      Sum += In[Y * N + X];
    Sums[Y] = Sum;
  }
}

float counts(const int *In, int N) {
  float Sum = 0;
  // CHECK-NEXT: [[@LINE+2]], On a GPU: shared among 40 blocks of 256 threads (blockIdx.x, threadIdx.x)
#pragma acc parallel loop num_gangs(40) reduction(+ : Sum) deviceptr(In)
  for (int I = 0; I < N; ++I) {
    // CHECK-NEXT: [[@LINE+1]], On a GPU: local memory for 'Table', 16 bytes in each thread
    const float Table[] = {1, 2, I, 4};
    Sum += Table[In[I]];
  }
  return Sum;
}

void strides(float *Values, int N) {
  // CHECK-NEXT: [[@LINE+3]], On a GPU: shared among blocks of 256 threads (blockIdx.x, threadIdx.x)
#pragma offload target(mic) inout(Values : length(8 * N))
#pragma omp parallel for
  for (int I = 0; I < N; ++I)
    // CHECK-NEXT: [[@LINE+1]], On a GPU: 'Values[8 * I]' is not coalesced, {{.*}}
    Values[8 * I] = 0;
}
