// With an argument, each function lets host data end or move while it is mapped.
// DEFINE: %{try} = %t && not %t wrong 2>&1 | FileCheck %s --implicit-check-not=check:
// RUN: %offloadcxx --check -O2 -w %s -o %t && %{try}
// RUN: %offloadcxx --check -O0 -w %s -o %t && %{try}
#include <cassert>
#include <cstdlib>
#include <openacc.h>
#include <utility>

constexpr int N = 100;
static bool Right;

static double *zeros(int Count) {
  return static_cast<double *>(std::calloc(Count, sizeof(double)));
}

static void freedBeforeNewerData() {
  double *Old = zeros(N);
  acc_copyin(Old, N * sizeof *Old);
  if (Right)
    acc_delete(Old, N * sizeof *Old);
  // CHECK: :[[@LINE+2]]: offload check: 'Old' is freed while it is still mapped
  // CHECK-NEXT: :[[@LINE-4]]: note: 'Old' was mapped here
  std::free(Old);
  double *New = zeros(1000 * N);
  // CHECK-NEXT: :[[@LINE+1]]: note: this maps newer data
#pragma acc serial copy(New[0 : N])
  New[0] = 1;
  acc_delete(Old, N * sizeof *Old);
  std::free(New);
}

static void copiedAfterRealloc() {
  double *P = zeros(N), *Larger = P;
#pragma acc enter data copyin(P[0 : N])
  if (!Right)
    // CHECK: :[[@LINE+1]]: offload check: 'P' is freed while it is still mapped
    Larger = static_cast<double *>(std::realloc(P, N * sizeof *P));
  // CHECK: :[[@LINE+1]]: note: this copies the memory afterwards
#pragma acc exit data copyout(P[0 : N])
  std::free(Larger);
}

[[gnu::noinline]] static void leavesScope(bool Deletes) {
  double Local[N] = {};
  // CHECK: :[[@LINE+1]]: offload check: 'Local' goes out of scope while it is still mapped
#pragma acc enter data copyin(Local)
#pragma acc exit data delete (Local)finalize if (Deletes)
}

struct Grid {
  double *Old, *New;
};

static void step(Grid &G) {
#pragma acc parallel loop present(G)
  for (int I = 0; I < N; ++I)
    // CHECK: :[[@LINE+2]]: offload check: the device reads 'G.Old', which the host has pointed elsewhere since it was attached
    // CHECK: :[[@LINE+1]]: offload check: the device reads 'G.New', which the host has pointed elsewhere
    G.New[I] = G.Old[I] + 1;
}

static void swapsMembers() {
  Grid G{zeros(N), zeros(N)};
#pragma acc data copyin(G, G.Old[0 : N], G.New[0 : N])
  {
    // Twice is the same as never.
    std::swap(G.Old, G.New);
    std::swap(G.Old, G.New);
    step(G);
    std::swap(G.Old, G.New);
    if (Right) {
#pragma acc serial present(G)
      std::swap(G.Old, G.New);
    }
    step(G);
  }
}

// None of this does any harm.
static void freesFirst() {
  double *P = zeros(N), Sum = 0;
#pragma acc enter data copyin(P[0 : N])
  std::free(P);
#pragma acc serial present(P[0 : N]) copy(Sum)
  Sum = P[1] + 1;
#pragma acc exit data delete (P[0 : N])
  assert(Sum == 1);

  P = zeros(N);
#pragma acc enter data copyin(P[0 : N])
  std::free(P);
}

int main(int Count, char **) {
  Right = Count == 1;
  freedBeforeNewerData();
  copiedAfterRealloc();
  leavesScope(Right);
  leavesScope(true);
  swapsMembers();
  freesFirst();
  // CHECK: offload check: 5 faults
}
