// Code that leans on what icc and the libraries of its day declared.
// RUN: %{lib}/offloadcc/bin/icpc %s -o %t && %t
// clang-format off
#include <assert.h>

template <class T> T root(T value) { return sqrt(value); }
#include <math.h>
#include <sstream>

static int coarse(const int *fine, int *restrict) {
  return *restrict = fine[0];
}

int main() {
  cpu_set_t processors;
  assert(sched_getaffinity(0, sizeof processors, &processors) == 0);
  assert(_Offload_number_of_devices() > 0 && root(9.0) == 3);
  int from = 4, to = 0;
  assert(coarse(&from, &to) == 4 && to == 4);
  assert(static_cast<std::ostringstream *>(&(std::ostringstream() << 12))->str() == "12");
}
