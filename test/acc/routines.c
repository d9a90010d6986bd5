// Routines and declared globals, across files.
// RUN: %offloadcc -c %S/Inputs/library.c -o %t.o
// RUN: %offloadcc %s %t.o -o %t && %t
#include <assert.h>

extern int Factor, *Table;
#pragma acc declare create(Factor, Table)
#pragma acc routine seq
int scaled(int Index);

#pragma acc routine seq
static int onDevice(void) { return 1; }
static int anywhere(void) { return 0; }
#pragma acc routine(anywhere) seq bind(onDevice)

int main(void) {
  int Values[2] = {5, 6}, Result[2];
  Factor = 3;
  Table = Values;
#pragma acc update device(Factor)
#pragma acc enter data copyin(Table[0 : 2])
  Factor = Values[1] = 100;
#pragma acc parallel loop
  for (int I = 0; I < 2; I++)
    Result[I] = scaled(I) + anywhere();
  assert(Result[1] == 19 && scaled(1) == 10000 && anywhere() == 0);
}
