// clang-format off
#pragma once
template <class T> struct Base { T value; };
template <class T> struct Derived : Base<T> {
  T get() { return value; }
  void send(double *data, int n) {
#pragma acc enter data copyin(data[0:n * sizeof(double)])
  }
};
