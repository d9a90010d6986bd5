// The host swaps pointers of which the device has its own copies.
// NO-GCC: GCC 12 lacks `omp_get_mapped_ptr`.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <cassert>
#include <cstdlib>
#include <initializer_list>
#include <utility>

constexpr int N = 8;

static double *zeros() { return static_cast<double *>(std::calloc(N, sizeof(double))); }

struct Grids {
  double *Old = zeros(), *New = zeros();
  double Step = 1;

  void advance() {
    // CHECK: device_attach(&Old, Old, omp_get_default_device());
    // CHECK-NEXT: device_attach(&New, New, omp_get_default_device());
    // CHECK-NEXT: #pragma omp target teams distribute parallel for
#pragma acc parallel loop present(Old[0:N], New[0:N])
    for (int I = 0; I < N; ++I)
      New[I] = Old[I] + Step;
    std::swap(Old, New);
  }
};

static void members() {
  Grids Heat;
  double Sum = 0;
#pragma acc enter data copyin(Heat, Heat.Old[0:N], Heat.New[0:N])
  for (int Round = 1; Round <= 3; ++Round) {
    Heat.Step = Round;
#pragma acc update device(Heat.Step)
    Heat.advance();
    // With OpenMP's default `tofrom`, LLVM's runtime would swap them back.
    // CHECK: reduction(+: Sum) map(to: Heat)
#pragma acc parallel loop reduction(+ : Sum)
    for (int I = 0; I < N; ++I)
      Sum += Heat.Step;
  }
#pragma acc exit data copyout(Heat.Old[0:N], Heat.New[0:N]) delete(Heat)
  assert(Heat.Old[1] == 6 && Heat.New[1] == 3 && Sum == 6 * N);
}

struct Field {
  double *Cells;
};

static void wholeObjects() {
  Field From = {zeros()}, To = {zeros()};
#pragma acc data copyin(From, To) copy(From.Cells[0:N], To.Cells[0:N])
  for (int Round = 0; Round < 3; ++Round) {
#pragma acc parallel loop present(From, To, From.Cells[0:N], To.Cells[0:N])
    for (int I = 0; I < N; ++I)
      To.Cells[I] = From.Cells[I] + 1;
    std::swap(From, To);
  }
  assert(From.Cells[1] == 3 && To.Cells[1] == 2);
}

double *Now, *Next;
#pragma acc declare create(Now, Next)

static void globals() {
  Now = zeros();
  Next = zeros();
#pragma acc data copy(Now[0:N], Next[0:N])
  for (int Round = 0; Round < 3; ++Round) {
#pragma acc parallel loop
    for (int I = 0; I < N; ++I)
      Next[I] = Now[I] + 1;
    std::swap(Now, Next);
  }
  assert(Now[1] == 3 && Next[1] == 2);
}

struct Clock {
  double Time = 0;

  // A task would read the object after the host has changed it.
  void run(double *Sums) {
#pragma acc data copy(Sums[0:N])
    {
      for (int Round = 0; Round < 4; ++Round, ++Time)
#pragma acc parallel loop present(Sums[0:N]) async(1)
        for (int I = 0; I < N; ++I)
          Sums[I] += Time;
#pragma acc wait(1)
    }
    assert(Sums[1] == 6);
  }
};

struct Steady {
  double *Cells;
};

class List {
public:
  List() {
#pragma acc enter data copyin(this)
  }
  void resize(int Wanted) {
    clear();
    Size = Wanted;
#pragma acc update device(Size)
    Cells = new int[Size];
#pragma acc enter data create(Cells[0:Size])
  }
  void clear() {
#pragma acc exit data delete(Cells[0:Size])
    delete[] Cells;
    Cells = nullptr;
  }
  int &operator[](int I) { return Cells[I]; }

private:
  int *Cells = nullptr, Size = 0;
};

// Each new target is attached as it enters.
static void resized() {
  List Numbers;
  int Sum = 0;
  for (int Size : {2, 200}) {
    Numbers.resize(Size);
#pragma acc parallel loop present(Numbers) reduction(+ : Sum)
    for (int I = 0; I < Size; ++I)
      Sum += Numbers[I] = 1;
  }
  assert(Sum == 202);
  Numbers.clear();
#pragma acc exit data delete(Numbers)
}

struct View {
  double *Shared, *Own;
};

static void enter(View &One) {
#pragma acc enter data copyin(One)
#pragma acc enter data copyin(One.Shared[0:N])
}

static void enterOwn(View &One) {
#pragma acc enter data copyin(One.Own[0:N])
}

// OpenMP attaches nothing if the object and the target are both there.
static void bothThere() {
  double *Mesh = zeros();
  View First = {Mesh, nullptr}, Second = {Mesh, zeros()};
  enterOwn(Second);
  enter(First);
  enter(Second);
#pragma acc serial present(First)
  First.Shared[1] = 4;
#pragma acc serial present(Second)
  Second.Own[1] = Second.Shared[1];
  assert(Second.Own[1] == 0);
#pragma acc update self(Second.Own[0:N])
  assert(Second.Own[1] == 4);
#pragma acc exit data delete(First, Second)
}

// A pointer that stays where it is needs no call.
// CHECK: static void unmoved
// CHECK-NOT: device_attach
static void unmoved() {
  Steady Once;
  double *Block = zeros();
  Once.Cells = Block;
#pragma acc data copyin(Once) copy(Once.Cells[0:N])
#pragma acc parallel loop present(Once.Cells[0:N])
  for (int I = 0; I < N; ++I)
    Once.Cells[I] = I;
  assert(Block[2] == 2);
}

int main() {
  members();
  wholeObjects();
  globals();
  resized();
  bothThere();
  unmoved();
  Clock().run(zeros());
}
