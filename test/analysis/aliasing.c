// What keeps two pointers apart, and what only seems to.
// RUN: %offloadcc -fsyntax-only -w -Minfo %s 2>&1 | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: %offloadcc -fsyntax-only -w -Minfo -fno-strict-aliasing %s 2>&1 | FileCheck %s --check-prefixes=CHECK,LOOSE
#include <stddef.h>

typedef int __attribute__((may_alias)) AnyInt;
struct Field {
  float *restrict values;
};
void keep(float *from, float **to);
static double sin(double x) {
  static int calls;
  return x + ++calls;
}
int count;

// CHECK-LABEL: {{^}}by_type:
// STRICT: Loop is parallel:
// LOOSE: Loop is parallel if
void by_type(float *a, int *b, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = b[i + 1];
}

// CHECK-LABEL: {{^}}any_type:
// CHECK: Loop is parallel if
void any_type(float *a, AnyInt *b, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = b[i + 1];
}

// CHECK-LABEL: {{^}}copied_by_call:
// CHECK: Loop is parallel if
void copied_by_call(float *restrict a, int n) {
  float *b;
  keep(a, &b);
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

// CHECK-LABEL: {{^}}one_member_twice:
// CHECK: Loop is parallel if
void one_member_twice(struct Field *s, struct Field *t, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    s->values[i] = t->values[i + 1];
}

// CHECK-LABEL: {{^}}global_bound:
// CHECK: Loop is parallel if
void global_bound(int *a) {
#pragma acc kernels
  for (int i = 0; i < count; i++)
    a[i] = 0;
}

// CHECK-LABEL: {{^}}unsigned_product:
// CHECK: Loop is parallel if
void unsigned_product(float *a, unsigned n, unsigned m) {
#pragma acc kernels
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      a[i * m + j] = 0;
}

// CHECK-LABEL: {{^}}wide_product:
// CHECK: Loop is parallel:
void wide_product(float *a, size_t n, size_t m) {
#pragma acc kernels
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++)
      a[i * m + j] = 0;
}

// CHECK-LABEL: {{^}}hashed:
// CHECK: Loop runs sequentially
void hashed(float *a, unsigned n) {
#pragma acc kernels
  for (unsigned i = 0; i < n; i++)
    a[i * 0x80000000u / 0x80000000u] += 1;
}

// CHECK-LABEL: {{^}}ticket:
// CHECK: Loop runs sequentially
void ticket(float *restrict a, int *restrict next, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    int mine;
#pragma acc atomic capture
    mine = next[0]--;
    a[mine + i] += 1;
  }
}

// CHECK-LABEL: {{^}}own_sine:
// CHECK: Loop runs sequentially
void own_sine(double *a, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = sin(i);
}
