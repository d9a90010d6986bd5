// Only names that cannot overlap are taken not to.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %gpucc -O2 -save-temps %s -o run && %simt ./run
// RUN: FileCheck %s < run.ptx
#include <assert.h>

enum { N = 40 };
static int Left[N], Right[N];

// CHECK-LABEL: .entry {{.*}}plain
// CHECK-NOT: ld.global.nc
static void plain(int *To, const int *From) {
#pragma acc parallel loop copy(To[0 : N]) copyin(From[0 : N])
  for (int I = 0; I < N; ++I) {
    To[I] = From[I] + 1;
    To[I] += From[I];
  }
}

// CHECK-LABEL: .entry {{.*}}derived
// CHECK-NOT: ld.global.nc
static void derived(int *restrict To) {
  const int *From = To;
#pragma acc parallel loop copy(To[0 : N]) copyin(From[0 : N])
  for (int I = 0; I < N; ++I) {
    To[I] = From[I] + 1;
    To[I] += From[I];
  }
}

// CHECK-LABEL: .entry {{.*}}restricted
// CHECK: ld.global.nc
static void restricted(int *restrict To, const int *From) {
#pragma acc parallel loop copy(To[0 : N]) copyin(From[0 : N])
  for (int I = 0; I < N; ++I)
    To[I] += From[N - 1 - I];
}

// The lanes read what others have written.
// CHECK-LABEL: .entry {{.*}}exchanges
// CHECK: ld.global.nc
static void exchanges(void) {
#pragma acc parallel num_gangs(1)
  {
    int Before = Right[3];
#pragma acc loop vector
    for (int I = 0; I < N; ++I)
      Right[I] = Left[I] + I;
    Right[0] = Right[3] - Before;
  }
}

int main(void) {
  plain(Left, Left);
  derived(Left);
  restricted(Right, Left);
  exchanges();
  assert(Left[9] == 6 && Right[9] == 15 && Right[0] == 3);
}
