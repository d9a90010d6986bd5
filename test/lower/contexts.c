// What asks about a declaration or the function gets the region's answer.
// RUN: %offloadcc -std=gnu23 -O2 %s -o %t && %t
// RUN: %offloadcc -std=gnu23 -O0 -S -emit-llvm %s -o - | FileCheck %s
#include <assert.h>
#include <string.h>

#define HERE __func__

// CHECK-LABEL: define {{.*}} @offloadcc_unfused_
// CHECK-NOT: fmuladd
// CHECK: ret void
void unfused(double *X) {
#pragma STDC FP_CONTRACT OFF
  int Count = 3;
#pragma acc serial copy(X[0 : Count])
  X[0] = X[0] * X[1] + X[2];
}

static void order(void) {
  alignas(256) char Scratch[3];
  int Seen[2];
#pragma acc parallel num_gangs(1) private(Scratch) copyout(Seen)
  {
    volatile unsigned long Address = (unsigned long)Scratch;
    Seen[0] = __COUNTER__;
    Seen[1] = Address % 256;
  }
  assert(Seen[0] == 0 && Seen[1] == 0 && __COUNTER__ == 1);
}

static void constants(void) {
  constexpr int Width = 2;
  int Seen = 0;
#pragma acc serial copy(Seen)
  {
    int Row[Width] = {5, 6};
    Seen = Row[1];
  }
#pragma offload target(mic)
  switch (Seen - 4) {
  case Width:
    Seen = 10;
  }
  assert(Seen == 10);
}

int main() {
  order();
  constants();
  enum Fixed : short { Minus = -2, Plus } Signs[2] = {Minus, Plus};
  alignas(64) float Wide[4] = {};
  alignas(32) int Lone = 1;
  short Narrow = 3;
  char Name[8];
  int Seen[7] = {};
#pragma acc parallel num_gangs(1) copy(Narrow)
  {
    strcpy(Name, HERE);
    __typeof__(Wide) Other;
    Seen[0] = sizeof Other + sizeof Wide + sizeof __func__;
    Seen[1] = __alignof__(Wide) + __alignof__(Lone);
    Seen[2] = Signs[1] + sizeof Minus;
    Seen[3] = _Generic(&Wide, float (*)[4]: 1, default: 0);
    Seen[4] = (unsigned long)&Lone % 32;
    Seen[5] = strlen(__PRETTY_FUNCTION__) + strlen(__builtin_FUNCTION());
#pragma acc loop
    for (__typeof__(Narrow) I = 0; I < 1; ++I)
      Seen[6] = sizeof I + Narrow;
  }
  assert(!strcmp(Name, "main"));
  assert(Seen[0] == 37 && Seen[1] == 96 && Seen[2] == 1 && Seen[3] == 1);
  assert(Seen[4] == 0 && Seen[5] == strlen(__PRETTY_FUNCTION__) + 4);
  assert(Seen[6] == 5);
}
