// Times OpenACC against baseline.cu, in turns and in one process, and prints a
// row for each pair. The best of each side's repetitions counts.
// Usage: benchmarks SIDE [BASELINE.so]   (arrays hold SIDE * SIDE doubles)
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double *AllA, *AllB, *AllC, *HostIn, *HostOut, Sum;
static long AllCount;
static int AllSide;

static void runTriad(void) {
  double *A = AllA, *B = AllB, *C = AllC;
  long Count = AllCount;
#pragma acc parallel loop present(A[0 : Count], B[0 : Count], C[0 : Count])
  for (long I = 0; I < Count; ++I)
    A[I] = B[I] + 3 * C[I];
}

static void runDot(void) {
  double *B = AllB, *C = AllC, Total = 0;
  long Count = AllCount;
#pragma acc parallel loop present(B[0 : Count], C[0 : Count])                  \
    reduction(+ : Total)
  for (long I = 0; I < Count; ++I)
    Total += B[I] * C[I];
  Sum = Total;
}

static void runJacobi(void) {
  double *New = AllA, *Old = AllB;
  int Side = AllSide;
#pragma acc parallel loop present(New[0 : Side * Side], Old[0 : Side * Side])
  for (int Y = 1; Y < Side - 1; ++Y) {
#pragma acc loop
    for (int X = 1; X < Side - 1; ++X) {
      int At = Y * Side + X;
      New[At] =
          0.25 * (Old[At - 1] + Old[At + 1] + Old[At - Side] + Old[At + Side]);
    }
  }
}

static void runUpload(void) {
#pragma acc update device(AllA[0 : AllCount])
}

static void runDownload(void) {
#pragma acc update self(AllA[0 : AllCount])
}

static void runStreamed(void) {
  double *In = HostIn, *Out = HostOut;
  long Count = AllCount;
#pragma acc parallel loop copyin(In[0 : Count]) copyout(Out[0 : Count])
  for (long I = 0; I < Count; ++I)
    Out[I] = In[I] + 3 * In[I];
}

static void runLaunch(void) {
  double *A = AllA;
#pragma acc parallel loop present(A[0 : 32])
  for (int I = 0; I < 32; ++I)
    A[I] = 1;
}

static double secondsFor(void (*Run)(void)) {
  struct timespec Start, End;
  clock_gettime(CLOCK_MONOTONIC, &Start);
  Run();
  clock_gettime(CLOCK_MONOTONIC, &End);
  return (End.tv_sec - Start.tv_sec) + 1e-9 * (End.tv_nsec - Start.tv_nsec);
}

static void *Baseline;
static int Misses;

/// \p Target is the least speed, as a share of the baseline's.
static void compare(const char *Name, void (*Ours)(void), const char *Twin,
                    int Repetitions, double Target) {
  if (!Baseline) {
    printf("%-28s timed   %.1f us, with no baseline\n", Name,
           1e6 * secondsFor(Ours));
    return;
  }
  void (*Sides[])(void) = {Ours, (void (*)(void))dlsym(Baseline, Twin)};
  double Best[] = {1e9, 1e9};
  for (int I = 0; I < 2 * Repetitions; ++I) {
    double Seconds = secondsFor(Sides[I % 2]);
    Best[I % 2] = Seconds < Best[I % 2] ? Seconds : Best[I % 2];
  }
  double Speed = Best[1] / Best[0];
  Misses += Speed < Target;
  printf(
      "%-28s %-7s %.2f of CUDA's speed (target %.2f; %.1f us against %.1f)\n",
      Name, Speed >= Target ? "met" : "MISSED", Speed, Target, 1e6 * Best[0],
      1e6 * Best[1]);
}

static void expect(const char *Name, double Got, double Wanted) {
  if (Got == Wanted)
    return;
  fprintf(stderr, "%s gave %g, not %g\n", Name, Got, Wanted);
  exit(1);
}

int main(int Count, char **Words) {
  AllSide = Count > 1 ? (int)strtol(Words[1], NULL, 10) : 0;
  if (AllSide < 8 || AllSide > 32768) {
    fprintf(
        stderr,
        "usage: benchmarks SIDE [BASELINE.so], with SIDE from 8 to 32768\n");
    return 2;
  }
  AllCount = (long)AllSide * AllSide;
  AllA = calloc(AllCount, sizeof(double));
  AllB = calloc(AllCount, sizeof(double));
  AllC = calloc(AllCount, sizeof(double));
  HostIn = calloc(AllCount, sizeof(double));
  HostOut = calloc(AllCount, sizeof(double));
  for (long I = 0; I < AllCount; ++I) {
    AllA[I] = AllB[I] = AllC[I] = 2;
    HostIn[I] = (double)I;
  }
#pragma acc enter data copyin(AllA[0 : AllCount], AllB[0 : AllCount],          \
                              AllC[0 : AllCount])

  if (Count > 2) {
    if (!(Baseline = dlopen(Words[2], RTLD_NOW))) {
      fprintf(stderr, "%s\n", dlerror());
      return 2;
    }
    ((void (*)(double *, long, int))dlsym(Baseline, "setUp"))(AllB, AllCount,
                                                              AllSide);
  }

  compare("triad", runTriad, "runTriad", 30, 0.95);
  compare("download", runDownload, "runDownload", 10, 0.9);
  expect("triad", AllA[AllCount - 1], 8);
  compare("upload", runUpload, "runUpload", 10, 0.9);
  compare("dot", runDot, "runDot", 30, 0.95);
  expect("dot", Sum, 4.0 * AllCount);
  compare("jacobi", runJacobi, "runJacobi", 30, 0.9);
  runDownload();
  expect("jacobi", AllA[AllCount - AllSide - 2], 2);
  expect("jacobi's border", AllA[AllCount - AllSide - 1], 8);
  compare("upload, loop, download", runStreamed, "runStreamed", 10, 0.9);
  for (long I = 0; I < AllCount; ++I)
    expect("the streamed loop", HostOut[I], 4.0 * I);
  compare("launch", runLaunch, "runLaunch", 2000, 1 / 1.2);
  if (Misses)
    fprintf(stderr, "%d targets were missed\n", Misses);
  return Misses != 0;
}
