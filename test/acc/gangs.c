// What runs once, and what runs once in each gang.
// RUN: %offloadcc -O2 -w %s -o %t && %t
#include <assert.h>

#pragma acc routine gang
static void fill(int *Values, int Count) {
#pragma acc loop gang
  for (int I = 0; I < Count; I++)
    Values[I]++;
}

#pragma acc routine vector
static int total(const int *Values, int Count) {
  int Sum = 0;
#pragma acc loop vector reduction(+ : Sum)
  for (int I = 0; I < Count; I++)
    Sum += Values[I];
  return Sum;
}

int main(void) {
  int Gangs = 0, Values[100] = {0}, Once[1] = {0}, Totals[10];
#pragma acc parallel num_gangs(37) reduction(+ : Gangs)
  Gangs++;
  assert(Gangs == 37);

  Gangs = 0;
#pragma acc parallel num_gangs(2, 3, 4) reduction(+ : Gangs)
  Gangs++;
  assert(Gangs == 24);

#pragma acc parallel num_gangs(2, 5)
#pragma acc loop gang(dim : 2)
  for (int I = 0; I < 10; I++)
#pragma acc loop gang(dim : 1)
    for (int J = 0; J < 10; J++)
      Values[I * 10 + J]++;

#pragma acc parallel num_gangs(6)
  fill(Values, 100);
  fill(Values, 100);

  // With no gangs asked for, code beside the loop must not be repeated.
#pragma acc parallel
  {
    Once[0]++;
#pragma acc loop
    for (int I = 0; I < 100; I++)
      Values[I] += Once[0];
  }
  assert(Once[0] == 1);

  // A loop that cannot be shared out still runs only once.
#pragma acc parallel loop gang num_gangs(5)
  for (int I = 1; I < 100; I *= 2)
    Values[I] += 10;

#pragma acc parallel loop gang
  for (int I = 0; I < 10; I++)
    Totals[I] = total(Values + 10 * I, 10);
  assert(Totals[0] == 80 && Totals[1] == 50 && Totals[9] == 40);

#pragma acc serial loop
  for (int I = 1; I < 10; I++)
    Totals[I] = Totals[I - 1] + 1;
  assert(Totals[9] == 89);
}
