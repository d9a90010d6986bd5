// Loops on which the CPU device's own passes must not change the result.
// RUN: %offloadcc -O2 -fopenmp %s -o %t && %t
#include <math.h>

enum { N = 128, Depth = 5 };

#pragma offload_attribute(push, target(mic))
// The first lanes fail the test, and their subscripts would be negative.
static void guardedSubscript(float *Out, const float *In, int Count, int Rows,
                             int Skip) {
#pragma omp simd
  for (int I = 0; I < Count; ++I) {
    float Sum = 0;
    for (int K = 0; K < Rows; ++K)
      Sum += In[K * N + I];
    int From = I - Skip;
    if (From >= 0)
      Sum += In[From];
    Out[I] = Sum;
  }
}

// Clang reads the field as three bytes, though the elements are four apart.
struct Padded {
  unsigned Bits : 24;
  char Tag;
};

static void oddWidth(float *Out, const struct Padded *In, int Count, int Rows) {
#pragma omp simd
  for (long I = 0; I < Count; ++I) {
    unsigned Sum = 0;
    for (long K = 0; K < Rows; ++K)
      Sum = 3 * Sum + In[K * N + I].Bits;
    Out[I] = Sum;
  }
}

// A comparison that is false for a NaN, and so takes it.
static void maximumOfNaNs(float *Out, const float *In, int Count) {
  float Most = 0;
#pragma clang loop vectorize(enable)
  for (int I = 0; I < Count; ++I)
    Most = Most > In[I] ? Most : In[I];
  Out[0] = isnan(Most);
}

static void runAll(float (*Out)[N], const float *In,
                   const struct Padded *Fields, const float *NaNs, int One) {
  guardedSubscript(Out[0], In, N * One, Depth * One, 3 * One);
  oddWidth(Out[1], Fields, N * One, Depth * One);
  maximumOfNaNs(Out[2], NaNs, N * One);
}
#pragma offload_attribute(pop)

int main(int One, char **Words) {
  float In[Depth * N], NaNs[N], Host[3][N] = {0}, Device[3][N] = {0};
  struct Padded Fields[Depth * N];
  for (int I = 0; I < Depth * N; ++I) {
    In[I] = I % 17;
    Fields[I] = (struct Padded){I * 3, 1};
    NaNs[I % N] = NAN;
  }
  runAll(Host, In, Fields, NaNs, One);
#pragma offload target(mic)
  runAll(Device, In, Fields, NaNs, One);
  for (int Row = 0; Row < 3; ++Row)
    for (int I = 0; I < N; ++I)
      if (Host[Row][I] != Device[Row][I])
        return 1 + Row;
}
