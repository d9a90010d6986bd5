// Code around a gang's vector loops keeps its meaning when the gang has lanes.
// Each case prints the sum of its results, and the log shows how it was run.
// RUN: %gpucc -O2 %s -o %t && OFFLOADCC_DEVICE=cpu %t | FileCheck %s
// RUN: rm -f %t.log && %simt STAND_IN_LOG=%t.log %t | FileCheck %s
// RUN: grep launch %t.log | FileCheck %s --check-prefix=LOG
// RUN: %simt STAND_IN_ORDER=forward %t | FileCheck %s
// RUN: %simt STAND_IN_ORDER=backward %t | FileCheck %s
#include <stdio.h>

enum { N = 70 };

static int A[N][N], B[N][N], C[N][N], Rows[N];

static void reset(void) {
  for (int I = 0; I < N; ++I) {
    Rows[I] = 1;
    for (int J = 0; J < N; ++J) {
      A[I][J] = I + 2 * J + 1;
      B[I][J] = (I * J) % 5;
      C[I][J] = 0;
    }
  }
}

static void report(const char *Name, long Extra) {
  long Sum = Extra;
  for (int I = 0; I < N; ++I) {
    Sum += Rows[I] * (I + 1L);
    for (int J = 0; J < N; ++J)
      Sum += (A[I][J] + 3L * C[I][J]) * (I + 7 * J + 1);
  }
  printf("%s %ld\n", Name, Sum);
  reset();
}

static void stencil(void) {
  // LOG: block 68x3x1 scattered 0
#pragma acc parallel loop
  for (int I = 1; I < N - 1; ++I) {
#pragma acc loop
    for (int J = 1; J < N - 1; ++J)
      C[I][J] += A[I - 1][J] + A[I][J + 1];
  }
}

static void columns(void) {
  // LOG-NEXT: block 256x1x1 scattered 0
#pragma acc parallel loop
  for (int J = 0; J < N; ++J) {
#pragma acc loop
    for (int I = 0; I < N; ++I)
      C[I][J] += A[I][J];
  }
}

static void unmarked(int *To, const int *From) {
  // LOG-NEXT: block 64x4x1 scattered 0
#pragma acc parallel loop copy(To[0 : N * N]) copyin(From[0 : N * N])
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < N; ++J)
      To[I * N + J] += From[I * N + J];
}

static void carried(void) {
  // LOG-NEXT: block 256x1x1
#pragma acc parallel loop
  for (int I = 0; I < N; ++I)
    for (int J = 1; J < N; ++J)
      A[I][J] += A[I][J - 1];
}

static void product(void) {
  // LOG-NEXT: block 70x3x1 scattered 0
#pragma acc parallel loop
  for (int I = 0; I < 9; ++I) {
#pragma acc loop
    for (int J = 0; J < N; ++J) {
      int Sum = 0;
#pragma acc loop reduction(+ : Sum)
      for (int K = 0; K < N; ++K)
        Sum += A[I][K] * B[K][J];
      C[I][J] = Sum;
    }
  }
}

static long rowSums(int Lanes) {
  long Total = 5;
  int Sum, Most, J;
  // LOG-NEXT: block 32x1x1 scattered 0
  // LOG-NEXT: block 7x1x1
  // LOG-NEXT: block 100x1x1 scattered 0
  // LOG-NEXT: block 300x1x1 scattered 0
#pragma acc parallel loop gang reduction(+ : Total) vector_length(Lanes)
  for (int I = 0; I < N; ++I) {
    Sum = Rows[I];
    Most = 20;
#pragma acc loop vector reduction(+ : Sum) reduction(max : Most)
    for (J = 0; J < 2 + I / 2; ++J) {
      Sum += A[I][J];
      Most = A[I][J] > Most ? A[I][J] : Most;
    }
    Rows[I] += Sum + Most;
    Total += Sum;
  }
  return Total;
}

static void phases(void) {
  // LOG-NEXT: block 256x1x1 scattered 0
#pragma acc parallel loop gang
  for (int I = 0; I < 9; ++I) {
    for (int Step = 0; Step < 3; ++Step) {
      int Pivot = A[I][Step + 40];
      if (Step == I)
        continue;
#pragma acc loop vector
      for (int J = 0; J < N; ++J)
        A[I][J] += Pivot;
      A[I][N - 1]++;
#pragma acc loop vector
      for (int J = 0; J < N; ++J)
        C[I][J] += A[I][N - 1 - J];
    }
#pragma acc atomic
    Rows[0] += 1;
  }
}

// The gang's own data passes between lanes here, so each thread is a gang.
static void scratch(void) {
  // LOG-NEXT: block 256x1x1
#pragma acc parallel loop gang
  for (int I = 0; I < N; ++I) {
    int Reversed[N], Found = 0;
#pragma acc loop vector
    for (int J = 0; J < N; ++J)
      Reversed[N - 1 - J] = A[I][J];
#pragma acc loop vector
    for (int J = 0; J < N; ++J)
      if (A[I][J] == 100)
        Found = 1;
#pragma acc loop vector
    for (int J = 0; J < N; ++J)
      C[I][J] = Reversed[J] + Found;
  }
}

static void pointedAt(void) {
  // LOG-NEXT: block 256x1x1
#pragma acc parallel loop gang
  for (int I = 0; I < N; ++I) {
    int Copy[N], *To = Copy;
#pragma acc loop vector
    for (int J = 0; J < N; ++J)
      To[J] = A[I][J];
    Rows[I] = Copy[50];
  }
}

static long redundant(void) {
  long Gangs = 0;
  // LOG-NEXT: grid 3x1x1 block 256x1x1
#pragma acc parallel num_gangs(3) reduction(+ : Gangs)
  {
    ++Gangs;
#pragma acc loop gang vector
    for (int I = 0; I < N; ++I)
      Rows[I] += I;
  }
  // LOG-NEXT: grid 1x1x1 block 256x1x1
#pragma acc parallel num_gangs(1)
  // The condition keeps the three statements in one launch.
  if (Rows[5] > 0) {
    Rows[5] += 100;
#pragma acc loop vector
    for (int I = 0; I < N; ++I)
      C[0][I] = Rows[N - 1 - I];
    Rows[6] += C[0][N - 6];
  }
  // LOG-NEXT: grid 1x1x1 block 1x1x1
#pragma acc parallel num_gangs(1)
  {
    int Ticket = Rows[0]++;
#pragma acc loop vector
    for (int I = 0; I < N; ++I)
      C[1][I] = Ticket;
  }
  // LOG-NEXT: grid 2x1x1 block 1x1x1
  int Taken = 0, Carried[2];
#pragma acc parallel num_gangs(2) copyout(Carried)
  {
#pragma acc loop gang
    for (int I = 0; I < 2; ++I)
      Taken = 5 + I;
#pragma acc loop gang
    for (int I = 0; I < 2; ++I)
      Carried[I] = Taken;
  }
  return Carried[0] == 5 && Carried[1] == 6 ? Gangs : -1;
}

static long cube(void) {
  long Total = 0;
  int Bins[5] = {0};
  // LOG-NEXT: grid 1x4x1 block 64x4x1
#pragma acc parallel loop reduction(+ : Total, Bins)
  for (int K = 0; K < 3; ++K) {
#pragma acc loop
    for (int I = 0; I < 20; ++I) {
      int Row = K * 20 + I;
#pragma acc loop
      for (int J = N - 1; J >= 0; J -= 1) {
        Total += C[Row][J] += A[Row][J];
        ++Bins[B[Row][J]];
      }
    }
  }
  return Total + Bins[0] * 1000L + Bins[4];
}

// When the arrays overlap, each row depends on the one before.
static void overlapping(int *To, const int *From) {
  // LOG-COUNT-2: block 256x1x1 scattered 0
#pragma acc kernels
  for (int I = 0; I < N - 1; ++I)
    for (int J = 0; J < N; ++J)
      To[I * N + J] += From[I * N + N - 1 - J];
}

int main(void) {
  reset();
  stencil();
  report("stencil", 0);
  columns();
  report("columns", 0);
  unmarked(C[0], A[0]);
  report("unmarked", 0);
  carried();
  report("carried", 0);
  product();
  report("product", 0);
  report("rowSums", rowSums(32));
  report("rowSums", rowSums(7));
  report("rowSums", rowSums(100));
  report("rowSums", rowSums(300));
  phases();
  report("phases", 0);
  scratch();
  report("scratch", 0);
  pointedAt();
  report("pointedAt", 0);
  report("redundant", redundant());
  report("cube", cube());
#pragma acc data copy(A, C)
  {
    overlapping(C[0], A[0]);
    overlapping(A[1], A[0]);
  }
  report("overlapping", 0);
}

// The values are those of the code run in order, with three gangs in redundant().
// CHECK: stencil 1139106590
// CHECK-NEXT: columns 687379385
// CHECK-NEXT: unmarked 687379385
// CHECK-NEXT: carried 5475339660
// CHECK-NEXT: product 4141146590
// CHECK-NEXT: rowSums 177041650
// CHECK-NEXT: rowSums 177041650
// CHECK-NEXT: rowSums 177041650
// CHECK-NEXT: rowSums 177041650
// CHECK-NEXT: phases 663978691
// CHECK-NEXT: scratch 521383310
// CHECK-NEXT: pointedAt 172209520
// CHECK-NEXT: redundant 173355911
// CHECK-NEXT: cube 590577932
// CHECK-NEXT: overlapping 5044780580
