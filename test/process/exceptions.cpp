// An exception that leaves a region stops the program at the region's line.
// RUN: %offloadcxx -O2 -fopenmp %s -o %t
// RUN: not %t leo 2>&1 | FileCheck %s --check-prefixes=ALL,LEO
// RUN: not %t queue 2>&1 | FileCheck %s --check-prefixes=ALL,QUEUE
// RUN: not --crash %t team 2>&1 | FileCheck %s --check-prefixes=ALL,TEAM
#include <cstdio>
#include <stdexcept>

__attribute__((target(mic))) static int positive(int Value) {
  if (Value <= 0)
    throw std::domain_error("not positive");
  return Value;
}

static void throwNumber(int Value) { throw Value; }

int main(int, char **Words) {
  int Result = 0;
#pragma offload target(mic)
  try {
    positive(Result);
  } catch (const std::exception &) {
    Result = -1;
  }
  std::printf("caught %d\n", Result); // ALL: caught -1
  try {
    if (Words[1][0] == 'l') {
      // LEO: exceptions.cpp:[[@LINE+1]]: offload error: an exception of type 'std::domain_error' (not positive) leaves the region
#pragma offload target(mic)
      Result = positive(Result);
    } else if (Words[1][0] == 'q') {
      // QUEUE: exceptions.cpp:[[@LINE+1]]: offload error: an exception of type 'int' leaves the region
#pragma acc parallel loop async num_gangs(4)
      for (int I = 0; I < 4; ++I)
        throwNumber(I);
#pragma acc wait
    } else {
      // TEAM: exceptions.cpp:[[@LINE+1]]: offload error: the region on device 0 was terminated by signal 6
#pragma offload target(mic)
#pragma omp parallel num_threads(1)
      positive(Result);
    }
  } catch (...) {
  }
}
