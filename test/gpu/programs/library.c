// The C library on a GPU, and frames that its stacks cannot hold.
// RUN: %gpucc -O2 %s -o %t && %simt %t | FileCheck %s
// RUN: %gpucc -O0 -g %s -o %t && %simt %t | FileCheck %s
// RUN: %gpucc -O2 -D_FORTIFY_SOURCE=2 -fstack-protector-all %s -o %t
// RUN: %simt %t | FileCheck %s
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#pragma offload_attribute(push, target(mic))
struct __attribute__((packed)) Packed {
  char Tag;
  double Value;
};

int Calls = 40;
static const char *const Names[] = {"zero", "one", "two"};

static int fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}
static int twice(int N) { return 2 * N; }

static long sumOfSquares(int Count) {
  long Sum = 0;
  for (int Round = 0; Round < 2; ++Round) {
    long Squares[Count];
    for (int I = 0; I < Count; ++I)
      Squares[I] = (long)I * I;
    for (int I = 0; I < Count; ++I)
      Sum += Squares[(I * 7 + Round) % Count];
  }
  return Sum;
}
static void tally(int *Total, double *Product, int N) {
  for (int I = 0; I < N; ++I)
    tally(Total, Product, I);
#pragma acc atomic
  ++*Total;
#pragma acc atomic
  *Product *= 2;
}
static void draw(unsigned Seed, double *Into) {
  unsigned short State[3] = {Seed, 0xfedc, 0xba98};
  for (int I = 0; I < 40; I += 4) {
    Into[I] = rand_r(&Seed);
    Into[I + 1] = erand48(State);
    Into[I + 2] = nrand48(State);
    Into[I + 3] = jrand48(State);
  }
}
static const char *nameOf(int Number) { return Names[Number]; }
#pragma offload_attribute(pop)

int main(int Count, char **Words) {
  struct Packed Odd = {'x', 2.5};
#pragma offload target(mic)
  {
    size_t Size = sizeof(double) * Count;
    printf("%zu %5.2lf %c %s %jd %hd 100%%\n", Size, Odd.Value, Odd.Tag,
           nameOf(Count), (intmax_t)-Count, (short)3);
    puts("puts");
    fprintf(stdout, "%*d\n", 3, Count);
    fflush(stdout);
    ++Calls;
  }
  // CHECK: 8  2.50 x one -1 3 100%
  // CHECK-NEXT: puts
  // CHECK-NEXT: {{^}}  1

#pragma offload target(mic)
  {
    char *Text = calloc(4, Count);
    strcpy(Text, nameOf(Count));
    Text = realloc(Text, 16);
    strcat(Text, nameOf(Count + 1));
    void *Aligned = aligned_alloc(256, 256);
    assert((uintptr_t)Aligned % 256 == 0);
    printf("%s %d %d\n", Text, (int)strlen(Text), strcmp(Text, "p") < 0);
    free(Aligned);
    free(Text);
  }
  // CHECK-NEXT: onetwo 6 1

#pragma offload target(mic)
  {
    int Large[200000];
    for (int I = 0; I < 200; ++I)
      Large[I * 1000 * Count] = I;
    int (*Table[])(int) = {twice, fibonacci};
    printf("%d %d %ld %ld %d\n", Large[199000 / Count], Table[Count](12),
           sumOfSquares(3 + Count), sumOfSquares(99 + Count), Calls);
  }
  // CHECK-NEXT: 199 144 28 656700 41

#pragma offload target(mic)
  {
    __int128 Huge = (__int128)Count << 100;
    _Complex double Z = __builtin_complex(3.0, 4.0 * Count);
    _Complex double Ratio = Z * Z / (Z + 1);
    printf("%d %.3f %.3f\n", (int)(Huge / (6 + Count) % 1000), __real__ Ratio,
           __imag__ Ratio);
  }
  // CHECK-NEXT: 482 2.125 3.875

  // An atomic operation may be given a thread's own stack.
#pragma offload target(mic)
  {
    int Total = 0;
    double Product = 1;
    tally(&Total, &Product, 1 + Count);
    tally(&Calls, &Product, Count);
    printf("%d %g %d\n", Total, Product, Calls);
  }
  // CHECK-NEXT: 4 64 43

  double OnHost[40], OnDevice[40];
  draw(Count, OnHost);
#pragma offload target(mic) out(OnDevice)
  {
    struct timespec Now;
    clock_gettime(CLOCK_REALTIME, &Now);
    assert(Now.tv_nsec < 1000000000 && labs(time(NULL) - Now.tv_sec) < 100);
    draw(Count, OnDevice);
    printf("%s %d %d %ld\n", strchr(nameOf(Count), 'n'),
           !strchr(nameOf(Count), 'x'), div(-7, 1 + Count).rem,
           ldiv(-7, 1 + Count).quot);
  }
  for (int I = 0; I < 40; ++I)
    assert(OnHost[I] == OnDevice[I]);
  // CHECK-NEXT: ne 1 -1 -3
}
