// An accessor reads the host's copy of a class's array.
// REDEFINE: %{cc} = %offloadcxx
// RUN: %{twin-is-clean}
// RUN: %{check-finds}
#include <stdlib.h>

template <class T> class Field {
public:
  explicit Field(int n) : n(n), values(new T[n]()) {
#pragma acc enter data copyin(this[0 : 1], values[0 : n])
  }
  ~Field() {
#pragma acc exit data delete (values[0 : n], this[0 : 1])
    delete[] values;
  }
  void fill(T x) {
#pragma acc parallel loop present(values[0 : n])
    for (int i = 0; i < n; i++)
      values[i] = x;
  }
  void fetch() {
#pragma acc update self(values[0 : n])
  }
  T at(int i) const {
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'values', which the device has changed since
    return values[i];
  }

private:
  int n;
  T *values;
};

int main() {
  Field<double> f(100);
  f.fill(2);
#if !FAULT
  f.fetch();
#endif
  return f.at(5) != 2;
}
