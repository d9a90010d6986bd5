// An error about absent data says what became of it.
// RUN: %offloadcxx -w %s -o %t
// RUN: not %t deleted 2>&1 | FileCheck %s --check-prefix=DELETED
// RUN: env OFFLOADCC_CPU_DEVICES=2 not %t other 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: not %t vector 2>&1 | FileCheck %s --check-prefix=VECTOR --implicit-check-not=_M_
#include <openacc.h>
#include <vector>

static double Table[64];

struct Grid {
  std::vector<double> Values{1, 2};

  void scale() {
    // VECTOR: offload error: the region follows 'Values'
    // VECTOR: note: use a plain pointer in the region, such as 'p = Values.data()'
#pragma acc parallel loop
    for (int I = 0; I < 2; ++I)
      Values[I] *= 3;
  }
};

int main(int, char **Arguments) {
  char Case = Arguments[1][0];
  if (Case == 'v')
    Grid().scale();
  // OTHER: is not present on cpu device 1
  // OTHER-NEXT: :[[@LINE+1]]: note: 'Table' was mapped here, on cpu device 0
#pragma acc enter data copyin(Table)
  if (Case == 'o')
    acc_set_device_num(1, acc_device_cpu);
  // DELETED: is not present on cpu device 0
  // DELETED-NEXT: :[[@LINE+1]]: note: 'Table' was present until this directive deleted it
#pragma acc exit data delete (Table) if (Case == 'd')
#pragma acc serial present(Table)
  Table[0] = 1;
}
