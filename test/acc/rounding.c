// On one thread, a sum rounds as it does without the directive.
// RUN: %offloadcc -O0 %s -o %t && %t
#include <assert.h>

int main(void) {
  // Each 1 is lost against 2^24, but their sum would not be.
  float Sum = 1 << 24;
#pragma acc parallel loop num_gangs(1) reduction(+ : Sum)
  for (int I = 0; I < 8; ++I)
    Sum += 1;
  assert(Sum == 1 << 24);

  // Code that looks at its private copy finds the identity.
  int Total = 5, Seen = -1;
#pragma acc parallel num_gangs(1) reduction(+ : Total) copyout(Seen)
  {
    Seen = Total;
    Total += 2;
  }
  assert(Seen == 0 && Total == 7);
}
