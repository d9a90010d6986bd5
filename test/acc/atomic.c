// RUN: %offloadcc -O2 %s -o %t && %t
#include <assert.h>

#pragma acc routine seq
static void count(double *Total) {
#pragma acc atomic
  *Total = 0.5 + *Total;
}

int main(void) {
  enum { N = 20000 };
  static int Seen[N];
  int Next = 0, Bins[2] = {0}, Last = 0, Flipped = 1;
  long Swapped = 0, Token = 0;
  double Total[1] = {0};
#pragma acc parallel loop num_gangs(8) reduction(+ : Swapped)
  for (int I = 0; I < N; I++) {
    int Mine;
    long Before;
#pragma acc atomic capture
    Mine = Next++;
    Seen[Mine]++;
#pragma acc atomic update
    Bins[I % 2] -= 2;
#pragma acc atomic
    Flipped = 3 - Flipped;
#pragma acc atomic write
    Last = 5;
#pragma acc atomic capture
    {
      Before = Token;
      Token = I;
    }
    Swapped += Before;
    count(Total);
  }
  for (int I = 0; I < N; I++)
    assert(Seen[I] == 1);
  assert(Next == N && Bins[1] == -N && Last == 5 && Flipped == 1);
  assert(Swapped + Token == (long)N * (N - 1) / 2 && Total[0] == N / 2);

  int Read, New;
#pragma acc serial copyout(Read, New)
  {
#pragma acc atomic read
    Read = Bins[0];
#pragma acc atomic capture
    New = Bins[0] /= 4;
  }
  assert(Read == -N && New == -N / 4);
}
