// A mistake found at run time names the variable and the line.
// RUN: %offloadcc -w %s -o %t
// RUN: not %t a 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t o 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not %t n 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not %t p 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: not %t m 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %offloadcc -w -gpu=managed %s -o %t.managed && %t.managed p
#include <stdlib.h>

int main(int Count, char **Arguments) {
  int *Values = calloc(16, sizeof(int)), Order[2] = {3, 1};
  struct {
    int *Cells;
  } Grid = {Values};
  switch (Arguments[1][0]) {
  case 'a':
    // ABSENT-DAG: misuse.c:[[#@LINE+2]]
    // ABSENT-DAG: 'Values[0 : 4]'
#pragma acc update host(Values[0 : 4])
    break;
  case 'o':
    // OVERLAP-DAG: misuse.c:[[#@LINE+2]]
    // OVERLAP-DAG: misuse.c:[[#@LINE+2]]
#pragma acc enter data copyin(Values[0 : 4])
#pragma acc enter data copyin(Values[2 : 4])
    break;
  case 'n':
    // NEGATIVE: 'Values[0 : -Count]'
#pragma acc enter data copyin(Values[0 : -Count])
    break;
  case 'p':
    // POINTER: 'Values'
#pragma acc serial
    for (int I = 0; I < 2; I++)
      Values[Order[I]] = 1;
    return Values[3] != 1;
  case 'm':
    // MEMBER: 'Grid.Cells'
#pragma acc serial
    for (int I = 0; I < 2; I++)
      Grid.Cells[Order[I]] = 1;
  }
}
