// A grid that takes a nest whole runs each iteration once, whatever its sizes,
// and so does the kernel that stands in where none fits.
// RUN: %gpucc -O2 %s -o %t && OFFLOADCC_DEVICE=cpu %t
// RUN: rm -f %t.log && %simt STAND_IN_LOG=%t.log %t
// RUN: grep launch %t.log | FileCheck %s
#include <assert.h>
#include <limits.h>
#include <string.h>

enum { Room = 70000 };
static int Hits[Room];
int Shared;

/// The first \p Count elements must be 1, and the rest 0.
static void expectHits(long Count) {
  for (long I = 0; I < Room; ++I)
    assert(Hits[I] == (I < Count));
  memset(Hits, 0, sizeof Hits);
}

static void box(int Depth, int Height, int Width) {
#pragma acc parallel loop collapse(3)
  for (int Z = Depth; Z > 0; --Z)
    for (long Y = -2; Y <= Height - 3; ++Y)
      for (int X = 5; X < 5 + 3 * Width; X += 3)
        ++Hits[((Z - 1) * Height + Y + 2) * Width + (X - 5) / 3];
  expectHits((long)Depth * Height * Width);
}

static void nested(int Depth, int Height, int Width) {
#pragma acc kernels
  for (int Z = 0; Z < Depth; ++Z)
#pragma acc loop independent
    for (int Y = 0; Y < Height; ++Y)
#pragma acc loop independent
      for (int X = 0; X < Width; ++X)
        ++Hits[(Z * Height + Y) * Width + X];
  expectHits((long)Depth * Height * Width);
}

// A reduction, and a fourth loop, leave each thread several iterations.
static void counted(int A, int B, int C, int D) {
  long Count = 0;
#pragma acc parallel loop collapse(4) reduction(+ : Count)
  for (int I = 0; I < A; ++I)
    for (int J = 0; J < B; ++J)
      for (int K = 0; K < C; ++K)
        for (int L = 0; L < D; ++L)
          Count += ++Hits[((I * B + J) * C + K) * D + L];
  assert(Count == (long)A * B * C * D);
  expectHits(Count);
}

static void tiled(int Height, int Width, int Side) {
#pragma acc parallel loop tile(Side, 4)
  for (int Y = 0; Y < Height; ++Y)
    for (int X = 0; X < Width; ++X)
      ++Hits[Y * Width + X];
  expectHits((long)Height * Width);
}

static void span(int First, int End) {
#pragma acc parallel loop
  for (int I = First; I < End; ++I)
    ++Hits[I - First];
  expectHits(First < End ? End - First : 0);
}

// The host's count is not the device's.
static void boundOnDevice(void) {
  Shared = 700;
#pragma acc data copyin(Shared)
  {
    Shared = 3;
#pragma acc kernels loop independent
    for (int I = 0; I < Shared; ++I)
      ++Hits[I];
  }
  expectHits(700);
}

static void boundThatArrives(void) {
  int Count = 600;
#pragma acc enter data copyin(Count)
  Count = 2;
#pragma acc update self(Count) async(1)
#pragma acc parallel loop wait(1) firstprivate(Count) copy(Hits)
  for (int I = 0; I < Count; ++I)
    ++Hits[I];
#pragma acc exit data delete(Count)
  expectHits(600);
}

// The inner loop is never reached.
static void dividesByZero(int Rows) {
#pragma acc parallel loop copy(Hits)
  for (int Y = 0; Y < Rows; ++Y)
#pragma acc loop
    for (int X = 0; X < 40 / Rows; ++X)
      ++Hits[Y * (40 / Rows) + X];
  expectHits(Rows ? 40 : 0);
}

int main(void) {
  // CHECK: grid 4x5x3 block 64x4x1
  box(3, 20, 200);
  // CHECK-NEXT: grid 1x1x3 block 3x5x17
  box(50, 5, 3);
  // CHECK-NEXT: grid 5x3x1 block 16x4x1
  tiled(9, 70, 16);
  // CHECK-NEXT: grid 2x1x1 block 256x1x1
  span(INT_MAX - 300, INT_MAX);

  const int Sizes[] = {0, 1, 2, 33, 129};
  for (int I = 0; I < 25; ++I) {
    int Height = Sizes[I / 5], Width = Sizes[I % 5], Depth = Sizes[I % 3];
    box(Depth, Height, Width);
    nested(Depth, Height, Width);
    counted(Depth, Height % 30, 3, Width);
    tiled(Height, Width, 1 << I % 13);
  }
  span(INT_MIN, INT_MIN + 257);
  span(5, -5);
  boundOnDevice();
  boundThatArrives();
  dividesByZero(0);
  dividesByZero(2);
}
