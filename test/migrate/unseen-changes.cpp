// The host changes a bound, a task's data or a pointer without naming it.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <functional>

static int Count;

struct Shrinker {
  ~Shrinker() { Count = 1; }
};

static void bound(const std::function<void()> &Shrink) {
  int Cells[2][1] = {}, *Rows[2] = {Cells[0], Cells[1]}, **Table = Rows;
  Count = 2;
#pragma acc data copy(Table[0:Count][0:1])
  {
#pragma acc serial present(Table)
    Table[1][0] = 7;
    Shrink();
  }
  assert(Cells[1][0] == 7);
}

static int Step[1], *FirstStep = Step;
static void nextStep() { ++*FirstStep; }

static void queued() {
  int Sum = 0;
#pragma acc data copy(Sum)
  {
    for (int Round = 0; Round < 40; ++Round) {
#pragma acc serial copy(Sum) async(1)
      Sum += Step[0];
      nextStep();
    }
#pragma acc wait(1)
  }
  assert(Sum == 780);
}

// Printing changes nothing, and so the task stays one.
// CHECK: static void overlapped
// CHECK: nowait
static void overlapped() {
#pragma acc serial copy(Step) async(1)
  Step[0] = 1;
  printf("round %d\n", 1);
#pragma acc wait(1)
  assert(Step[0] == 1);
}

struct Grids {
  int *Now, *Next;
};

// Its name does not make it an allocator.
static void reallocateRoles(int **One, int **Other) {
  int *First = *One;
  *One = *Other, *Other = First;
}

static int *zero() { return static_cast<int *>(calloc(1, sizeof(int))); }

static void members() {
  Grids Both = {zero(), zero()};
#pragma acc enter data copyin(Both, Both.Now[0:1], Both.Next[0:1])
  for (int Round = 0; Round < 3; ++Round) {
#pragma acc serial present(Both, Both.Now[0:1], Both.Next[0:1])
    Both.Next[0] = Both.Now[0] + 1;
    reallocateRoles(&Both.Now, &Both.Next);
  }
#pragma acc exit data copyout(Both.Now[0:1], Both.Next[0:1]) delete(Both)
  assert(Both.Now[0] == 3 && Both.Next[0] == 2);
}

static void flip(int **Table) { reallocateRoles(&Table[0], &Table[1]); }

static void rows(void (*Flip)(int **)) {
  int *Pair[2] = {zero(), zero()};
#pragma acc enter data copyin(Pair, Pair[0][0:1], Pair[1][0:1])
  for (int Round = 0; Round < 3; ++Round) {
#pragma acc serial present(Pair[0][0:1], Pair[1][0:1])
    Pair[1][0] = Pair[0][0] + 1;
    Flip(Pair);
  }
#pragma acc exit data copyout(Pair[0][0:1], Pair[1][0:1]) delete(Pair)
  assert(Pair[0][0] == 3 && Pair[1][0] == 2);
}

int main() {
  int *Alias = &Count;
  bound([=] { *Alias = 1; });
  bound([] { Shrinker Last; });
  queued();
  overlapped();
  members();
  rows(flip);
}
