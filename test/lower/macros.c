// Directives and variables in macros, and the preprocessor inside a region.
// RUN: %offloadcc -O1 %s -o %t && %t
// RUN: %offloadcc --emit-source %s -o %t.c
// RUN: gcc %t.c -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t.gcc && %t.gcc
#include <assert.h>
#include <string.h>

#define PRAGMA(text) _Pragma(#text)
#define EACH(index, count)                                                     \
  PRAGMA(acc parallel loop) for (int index = 0; index < (count); index++)
#define BUMP(amount) (Total += (amount))
#define NOTHING
#define TWO_REGIONS                                                            \
  PRAGMA(acc serial) A[0]++;                                                   \
  PRAGMA(acc serial) A[0] *= 2

static struct {
  int Width;
} Grid = {4};
#define Width Grid.Width

int main(void) {
  int A[4] = {0}, Total = 0;
  EACH(I, Width) A[I] = I + Width;
  assert(A[3] == 7);
  TWO_REGIONS;
  assert(A[0] == 10);

#define STEP 1
#pragma acc serial copy(Total, A[0 : Width])
  {
    BUMP(STEP) NOTHING;
#undef STEP
#define STEP 10
#if STEP == 10
    BUMP(STEP);
#else
    BUMP(1000);
#endif
    A[1] = __LINE__;
    A[2] = sizeof(__func__);
  }
  assert(Total == 11 && STEP == 10 && A[1] == __LINE__ - 3 && A[2] == 5);

#ifdef _OPENACC
#pragma acc parallel loop
  for (int I = 0; I < 4; I++)
#else
  for (int I = 0; I < 1; I++)
#endif
    A[I] = STEP;
#undef STEP
  assert(A[3] == 10);

  if (Total == 0)
#pragma acc serial
    A[0] = 1;
  else
#pragma acc serial
    A[0] = 2;
  assert(A[0] == 2 && !strcmp(__FILE__ + strlen(__FILE__) - 8, "macros.c"));
}
