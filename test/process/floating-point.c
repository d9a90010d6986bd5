// Every gang, queue and team computes in the modes of the directive's thread.
// RUN: %offloadcc -O2 -fopenmp -frounding-math %s -o %t
// RUN: env OFFLOADCC_CPU_THREADS=4 %t
#include <assert.h>
#include <fenv.h>
#include <unistd.h>
#include <xmmintrin.h>

enum { N = 8 };

static void expectHostResults(float Top) {
  float Out[3][N];
  long double Wide[N];
  // The pause gives each gang to another thread.
#pragma acc parallel loop num_gangs(4) copyout(Out[0 : 1], Wide)
  for (int I = 0; I < N; ++I) {
    usleep(2000);
    Out[0][I] = Top / 3;
    Wide[I] = Top / 3.0L;
  }
#pragma acc parallel loop async(2) num_gangs(4) copyout(Out[1 : 1])
  for (int I = 0; I < N; ++I)
    Out[1][I] = Top / 3;
#pragma acc wait
  float *Last = Out[2];
#pragma offload target(mic) out(Last : length(N)) signal(Last)
#pragma omp parallel for num_threads(3)
  for (int I = 0; I < N; ++I)
    Last[I] = Top / 3 + usleep(0);
#pragma offload_wait target(mic) wait(Last)
  for (int I = 0; I < N; ++I)
    assert(Out[0][I] == Top / 3 && Out[1][I] == Top / 3 && Last[I] == Top / 3 &&
           Wide[I] == Top / 3.0L);
}

int main(int Count, char **Words) {
  const int Modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
  for (int I = 0; I < 4; ++I) {
    fesetround(Modes[I]);
    expectHostResults(Count);
  }
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  expectHostResults(Count * 2e-38F);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);

  double Values[64 * Count];
  feclearexcept(FE_ALL_EXCEPT);
#pragma acc parallel loop num_gangs(4) async copyout(Values)
  for (int I = 0; I < 64 * Count; ++I)
    Values[I] = 1.0 / (63 - I);
#pragma acc wait
  assert(fetestexcept(FE_DIVBYZERO) && !fetestexcept(FE_OVERFLOW));

  // A product is rounded before it is added, as on the host.
#pragma acc parallel loop copy(Values)
  for (int I = 0; I < 63; ++I)
    Values[I] = Values[I] * Values[I] - 0.001;
  for (int I = 0; I < 63; ++I)
    assert(Values[I] == (1.0 / (63 - I)) * (1.0 / (63 - I)) - 0.001);
}
