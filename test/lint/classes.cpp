// Data in members and in containers has one name, however it is reached.
// RUN: %offloadcxx --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <vector>

struct Field {
  void fill() {
#pragma acc parallel loop present(values[0 : n])
    for (int i = 0; i < n; i++)
      values[i] = i;
  }
  void fetch() {
#pragma acc update self(values[0 : n])
  }
  double at(int i) const { return values[i]; }

  int n;
  double *values;
};

double twoObjects(Field &fetched, Field &forgotten) {
  fetched.fill();
  forgotten.fill();
  fetched.fetch();
  return fetched.at(1) + forgotten.at(1); // expected-warning {{the host reads}}
}

double throughData(int n) {
  std::vector<double> x(n), y(n);
  double *px = x.data(), *py = &y[0];
#pragma acc parallel loop copy(px[0 : n]) copyin(py[0 : n])
  for (int i = 0; i < n; i++)
    py[i] += px[i]++;
  double fine = x[1];
  return fine + y[1]; // expected-warning {{the host reads 'py'}}
}

struct Particles {
  void clear(int n) {
// expected-warning@+1 {{'this' is copied byte for byte}}
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      mass[i] = 0;
  }
  std::vector<double> mass;
};

template <class T> struct Linked {
  T *neighbours;
};
struct Cell : Linked<double> {
  double mass;
};

void inherited(Cell *cells, int n) {
// expected-error@+1 {{the elements of 'cells' hold pointers}}
#pragma acc parallel loop copy(cells[0 : n])
  for (int i = 0; i < n; i++)
    cells[i].mass += cells[i].neighbours[0];
}
