// The same for C++: references, accessors and the standard library.
// RUN: %offloadcxx -fsyntax-only -w -Minfo %s 2>&1 | FileCheck %s
#include <algorithm>
#include <cmath>
#include <complex>

#define PARAMETERS                                                             \
  double *__restrict a, double *__restrict b, Matrix &x, const Matrix &y,      \
      std::complex<double> *z, int n, int m

struct Matrix {
  double &operator()(int i, int j) { return values[i * width + j]; }
  double operator()(int i, int j) const { return values[i * width + j]; }
  int columns() const { return width; }
  int width;
  double *values;
};
static void add(double &sum, double x) { sum += x; }

// CHECK-LABEL: {{^}}accessor:
void accessor(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < x.columns(); j++)
      x(i, j) *= 2;
}

// CHECK-LABEL: {{^}}accessor_recurrence:
void accessor_recurrence(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < x.columns(); j++)
      x(i, j) = x(i - 1, j);
}

// CHECK-LABEL: {{^}}standard_maximum:
void standard_maximum(PARAMETERS) {
  double most = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Generating implicit reduction(max:most)
  for (int i = 0; i < n; i++)
    most = std::max(most, std::abs(b[i]));
  a[0] = most;
}

// CHECK-LABEL: {{^}}clamped_read:
void clamped_read(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    a[i] = b[std::min(i + 1, n - 1)];
}

// CHECK-LABEL: {{^}}clamped_write:
void clamped_write(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same
  for (int i = 0; i < n; i++)
    a[std::min(i, m)] += 1;
}

// CHECK-LABEL: {{^}}complex_numbers:
void complex_numbers(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    z[i] = z[i] * z[i] + std::complex<double>(1, 2);
}

// CHECK-LABEL: {{^}}reference_to_element:
void reference_to_element(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
    double &cell = a[i];
    add(cell, b[i]);
  }
}

// CHECK-LABEL: {{^}}reference_to_one_element:
void reference_to_one_element(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially:
  for (int i = 0; i < n; i++) {
    double &cell = a[0];
    add(cell, b[i]);
  }
}

// CHECK-LABEL: {{^}}sum_by_reference:
void sum_by_reference(PARAMETERS) {
  double sum = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'sum' carries a value
  for (int i = 0; i < n; i++)
    add(sum, b[i]);
  a[0] = sum;
}

// CHECK-LABEL: {{^}}chosen_target:
void chosen_target(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially:
  for (int i = 0; i < n; i++)
    (b[i] > 0 ? a[0] : a[1]) += 1;
}

// CHECK-LABEL: {{^}}lambda:
void lambda(PARAMETERS) {
  auto scaled = [m](double v) { return m * v; };
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    a[i] = scaled(b[i]);
}
