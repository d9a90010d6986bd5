// Directives in headers, one of which is included twice.
// RUN: %offloadcc %s -o %t && %t
#include "Inputs/once.h"
#include "Inputs/user-of-once.h"
#include <assert.h>

#define TYPE int
#define NAME doubleInts
#include "Inputs/generic.h"
#define TYPE float
#define NAME doubleFloats
#include "Inputs/generic.h"

int main(void) {
  int Ints[2] = {1, 2};
  float Floats[2] = {0.5f, 1.5f};
  doubleInts(Ints);
  doubleFloats(Floats);
  incrementTwice(Ints);
#pragma acc serial
  {
#include "Inputs/statement.inc"
  }
  assert(Ints[0] == 16 && Ints[1] == 4 && Floats[1] == 3);
}
