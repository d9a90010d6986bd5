// Each result depends on the device having memory of its own.
// RUN: %offloadcc -O1 %s -o %t && %t
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>

static void directions(void) {
  int In[2] = {1, 1}, Out[2] = {1, 1}, Both[4] = {1, 1, 1, 1}, Kept[2] = {1, 1};
#pragma acc serial copyin(In) copyout(zero : Out) copy(Both[1 : 2]) create(Kept)
  {
    Out[0] += In[0] + 1;
    In[0] = Kept[0] = Both[1] = Both[2] = 5;
  }
  assert(In[0] == 1 && Out[0] == 2 && Out[1] == 0 && Kept[0] == 1);
  assert(Both[0] == 1 && Both[1] == 5 && Both[2] == 5 && Both[3] == 1);
}

static void counts(int *P) {
  P[0] = 1;
#pragma acc enter data copyin(P[ : 4])
#pragma acc enter data create(P[ : 4])
#pragma acc serial copy(P[ : 4])
  P[0] = 2;
  assert(P[0] == 1);
#pragma acc exit data copyout(P[ : 4])
  assert(P[0] == 1);
#pragma acc update self(P[0 : 1]) if (P[0] == 0)
  assert(P[0] == 1);
#pragma acc enter data create(P[ : 4])
#pragma acc serial present(P)
  P[0]++;
#pragma acc exit data copyout(P[ : 4]) finalize
  assert(P[0] == 3 && !acc_is_present(P, 4));
#pragma acc update device(P[ : 4]) if_present
}

static void conditions(int *Null) {
  int A[1] = {0}, Evaluated = 0;
#pragma acc data copyin(A[0 : ++Evaluated])
  {
#pragma acc serial if (0)
    A[0] += 1;
#pragma acc serial self
    A[0] += 2;
#pragma acc serial self(0) no_create(A)
    A[0] += 4;
  }
#pragma acc data copy(Null[0 : Null[0]]) if (Null)
  assert(A[0] == 3 && Evaluated == 1);
}

static void shapes(int Rows, int Columns) {
  int Grid[Rows][Columns], (*View)[Columns] = Grid;
  int **Jagged = malloc(Rows * sizeof *Jagged);
  for (int I = 0; I < Rows; I++)
    Jagged[I] = calloc(Columns, sizeof(int));
  int *FirstRow = Jagged[0];
#pragma acc data copyout(View[0 : Rows][0 : Columns])                          \
    copy(Jagged[0 : Rows][0 : Columns])
  {
#pragma acc parallel loop collapse(2)
    for (int I = 0; I < Rows; I++)
      for (int J = 0; J < Columns; J++)
        Jagged[I][J] = View[I][J] = 10 * I + J;
    assert(Jagged[1][1] == 0);
    Grid[1][1] = Grid[1][2] = -1;
#pragma acc update host(Grid[ : ][2 : 1])
    assert(Grid[1][1] == -1 && Grid[1][2] == 12);
  }
  assert(Jagged[0] == FirstRow && Jagged[2][3] == 23 && Grid[1][1] == 11);
}

struct Vector {
  int Length, *Values;
};

static void members(int *Values) {
  struct Vector Whole = {4, Values}, *Pointer = &Whole;
  Values[3] = 0;
#pragma acc enter data copyin(Pointer[0 : 1], Pointer->Values[0 : 4])
#pragma acc parallel loop default(present)
  for (int I = 0; I < Pointer->Length; I++)
    Pointer->Values[I] = I;
  assert(Values[3] == 0);
#pragma acc exit data copyout(Whole.Values[0 : 4], Whole)
  assert(Values[3] == 3 && Whole.Values == Values);

  // The struct is copied implicitly, and must not lead to the host's values.
#pragma acc data copyin(Values[0 : 4])
#pragma acc serial
  Whole.Values[3] = 9;
  assert(Values[3] == 3);
}

static void devicePointers(void) {
  int A[4] = {0}, *P = A, *Raw = acc_malloc(sizeof A), *OnDevice, *Whole;
#pragma acc data copy(A)
  {
#pragma acc host_data use_device(P, A)
    {
      OnDevice = P;
      Whole = A;
    }
    assert(OnDevice == acc_deviceptr(A) && OnDevice != A && Whole == OnDevice);
#pragma acc serial deviceptr(OnDevice, Raw)
    OnDevice[1] = Raw[0] = 6;
  }
  acc_memcpy_from_device(A, Raw, sizeof(int));
  assert(A[0] == 6 && A[1] == 6);
  acc_free(Raw);
}

static void declared(int *P) {
#pragma acc declare copy(P[0 : 4])
#pragma acc serial
  P[0] = 42;
  assert(P[0] != 42);
}

int main(void) {
  int *Heap = calloc(4, sizeof(int));
  directions();
  counts(Heap);
  conditions(NULL);
  shapes(3, 4);
  members(Heap);
  devicePointers();
  declared(Heap);
  assert(Heap[0] == 42);
}
