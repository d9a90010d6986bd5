// The elements of a template's array hold pointers, two levels down.
// REDEFINE: %{cc} = %offloadcxx
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
#include <stdlib.h>

struct Payload {
#if FAULT
  double *values;
#else
  double values[2];
#endif
};
template <class T> struct Cell {
  int id;
  T payload;
};

template <class T> void number(T *cells, int n) {
// LINT: :[[@LINE+1]]:{{[0-9]+}}: error: the elements of 'cells' hold pointers, which the device cannot follow [-Woffload-pointer-array]
#pragma offload target(mic : 0) inout(cells : length(n))
  for (int i = 0; i < n; i++)
    cells[i].id = i;
}

int main() {
  Cell<Payload> cells[4] = {};
  number(cells, 4);
  return cells[2].id != 2;
}
