// Copies of every shape and size arrive whole, and in their queue's order.
// RUN: %gpucc -O2 %s -o %t && rm -f %t.log
// RUN: %simt STAND_IN_LOG=%t.log %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG < %t.log
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { Long = 3 << 20, Depth = 6, Height = 50, Width = 70 };

static int Cube[Depth][Height][Width];

static int countWrong(const int *Values, int Offset) {
  int Wrong = 0;
  for (int I = 0; I < Long; ++I)
    Wrong += Values[I] != I + Offset;
  return Wrong;
}

static void fill(int *Values, int Offset) {
  for (int I = 0; I < Long; ++I)
    Values[I] = I + Offset;
}

static void large(int Queue) {
  int *Values = malloc(Long * sizeof(int));
  fill(Values, Queue);
#pragma acc enter data copyin(Values[0 : Long]) async(Queue)
#pragma acc wait
  fill(Values, 9);
#pragma acc exit data copyout(Values[0 : Long]) async(Queue)
#pragma acc wait
  printf("large %d\n", countWrong(Values, Queue));
  free(Values);
}

static void slices(int Queue) {
  int *All = &Cube[0][0][0], Wrong = 0;
  for (int I = 0; I < Depth * Height * Width; ++I)
    All[I] = I;
#pragma acc data copyin(Cube)
  {
    for (int I = 0; I < Depth * Height * Width; ++I)
      All[I] = -1;
#pragma acc update self(Cube[1 : 4][2 : 40][3 : 60]) async(Queue)
#pragma acc wait
  }
  for (int I = 0; I < Depth * Height * Width; ++I) {
    unsigned X = I % Width, Y = I / Width % Height, Z = I / Width / Height;
    Wrong += All[I] != (Z - 1 < 4 && Y - 2 < 40 && X - 3 < 60 ? I : -1);
  }
  printf("slices %d\n", Wrong);
}

// The upload on queue 2 must read what the download on queue 1 wrote.
static void chained(void) {
  int Values[64] = {0};
#pragma acc data copy(Values)
  {
#pragma acc parallel loop async(1)
    for (int I = 0; I < 64; ++I)
      Values[I] = I;
#pragma acc update self(Values) async(1)
#pragma acc parallel loop async(1)
    for (int I = 0; I < 64; ++I)
      Values[I] = -1;
#pragma acc update device(Values) async(2) wait(1)
#pragma acc wait(2)
  }
  printf("chained %d\n", Values[63]);
}

struct __attribute__((packed)) Holder {
  char Tag;
  int *Items;
};

static void attached(void) {
  int Items[4] = {1, 2, 3, 4};
  struct Holder Both = {'x', Items};
#pragma acc data copy(Items)
#pragma acc parallel loop copyin(Both)
  for (int I = 0; I < 4; ++I)
    Both.Items[I] *= 2;
  printf("attached %d\n", Items[3]);
}

// The driver does not copy what a kernel has allocated.
static void preallocated(void) {
  int Sent[300], Back[300] = {0}, *Own = NULL;
  for (int I = 0; I < 300; ++I)
    Sent[I] = I;
#pragma offload target(mic)                                                    \
    nocopy(Own : length(300) alloc_if(1) free_if(0) preallocated targetptr)
  Own = malloc(sizeof Sent);
#pragma offload_transfer target(mic)                                           \
    in(Sent[0 : 300] : into(Own[0 : 300]) alloc_if(0) free_if(0) targetptr)
#pragma offload_transfer target(mic)                                           \
    out(Own[1 : 299] : into(Back[0 : 299]) alloc_if(0) free_if(0) targetptr)
  printf("preallocated %d %d %d\n", Back[0], Back[298], Back[299]);
}

int main(void) {
  large(acc_async_sync); // CHECK: large 0
  large(1);              // CHECK-NEXT: large 0
  // LOG: copy pinned to device 4194304x1x1
  // LOG: copy device to pinned 4194304x1x1
  slices(acc_async_sync); // CHECK-NEXT: slices 0
  slices(1);              // CHECK-NEXT: slices 0
  // LOG-COUNT-2: copy device to pinned 240x40x4
  chained();      // CHECK-NEXT: chained 63
  attached();     // CHECK-NEXT: attached 8
  preallocated(); // CHECK-NEXT: preallocated 1 299 0
}
