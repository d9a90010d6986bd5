// A device has its own `rand`, with the host's sequence.
// RUN: %gpucc -O2 -Werror=offload-cpu-only %s -o %t && %t && %simt %t
#include <assert.h>
#include <stdlib.h>

enum { N = 40 };

int main(void) {
  const unsigned Seeds[] = {1, 0, 42, 0xdeadbeef};
  for (int Round = 0; Round < 4; ++Round) {
    int Drawn[N];
#pragma offload target(mic) out(Drawn)
    {
      if (Round)
        srand(Seeds[Round]);
      for (int I = 0; I < N; ++I)
        Drawn[I] = rand();
    }
    srand(Seeds[Round]);
    for (int I = 0; I < N; ++I)
      assert(Drawn[I] == rand());
  }
}
