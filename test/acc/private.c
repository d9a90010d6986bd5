// RUN: %offloadcc -O2 %s -o %t && %t
#include <assert.h>
#include <stdlib.h>

static int Index;
static double Large[20000];

int main(int Count, char **Arguments) {
  (void)Arguments;
  int Length = Count + 3, Seed[4] = {1, 2, 3, 4}, Scratch[4] = {9}, Out[64];
  int Sized[Length], *Heap = malloc(8 * sizeof(int)), Scalar = 7;
  struct {
    int First, Second;
  } Pair = {10, 20};
  for (int I = 0; I < 8; I++)
    Heap[I] = 100 * I;

#pragma acc parallel loop num_gangs(64)                                        \
    firstprivate(Seed, Heap[2 : Length], Pair)
  for (int I = 0; I < 64; I++) {
    Seed[1] += I;
    Heap[5] += I;
    Pair.Second += I;
    Scalar += 1;
    Out[I] = Seed[1] + Heap[5] + Pair.Second + Scalar + (int)sizeof Seed;
  }
  for (int I = 0; I < 64; I++)
    assert(Out[I] == 2 + 500 + 20 + 3 * I + 8 + 16);
  assert(Seed[1] == 2 && Heap[5] == 500 && Pair.Second == 20 && Scalar == 7);

  Index = -1;
#pragma acc parallel loop gang num_gangs(5)                                    \
    private(Scratch, Sized, Large, Heap[1 : Length])
  for (Index = 0; Index < 64; Index++) {
#pragma acc loop vector
    for (int J = 0; J < Length; J++)
      Large[J] = Sized[J] = Heap[1 + J] = Scratch[J] = Index + J;
    Out[Index] = Scratch[0] + Sized[1] + Heap[3] + Large[3] + sizeof Sized;
  }
  for (int I = 0; I < 64; I++)
    assert(Out[I] == 4 * I + 6 + 16);
  assert(Index == -1 && Scratch[0] == 9 && Heap[1] == 100 && Large[0] == 0);
  free(Heap);
}
