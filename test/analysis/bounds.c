// The sections that are inferred for pointers in no clause. test/generated runs
// many more against guard pages.
// RUN: %offloadcc -fsyntax-only -Minfo %s 2>&1 | FileCheck %s

void unseen(double *);

// CHECK-LABEL: {{^}}plain:
// CHECK: implicit copy(a[0:n])
void plain(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK-LABEL: {{^}}only_read:
// CHECK: implicit copyin(to[1:n])
void only_read(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = to[i + 1];
}

// CHECK-LABEL: {{^}}stencil:
// CHECK: implicit copy(a[0:n])
void stencil(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 1; i < n - 1; i++)
    a[i] = a[i - 1] + a[i + 1];
}

// CHECK-LABEL: {{^}}guarded:
// CHECK: implicit copyin(to[0:n - 1])
void guarded(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (i > 0)
      a[i] = to[i - 1];
}

// CHECK-LABEL: {{^}}chosen:
// CHECK: implicit copyin(to[0:n])
void chosen(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = to[i] + to[i < n - 1 ? i + 1 : i];
}

// CHECK-LABEL: {{^}}periodic:
// CHECK: implicit copyin(to[0:n])
void periodic(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i] = to[i] + to[(i + 1) % n];
}

// CHECK-LABEL: {{^}}both_arms:
// CHECK: implicit copy(a[0:n])
void both_arms(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (i % 2)
      a[i] = 1;
    else
      a[i] = 2;
}

// CHECK-LABEL: {{^}}masked:
// CHECK: implicit copy(a[0:n])
void masked(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (to[i])
      a[i] = 0;
}

// CHECK-LABEL: {{^}}matrix:
// CHECK: implicit copy(a[0:{{m \* n|n \* m}}])
void matrix(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = 0;
}

// CHECK-LABEL: {{^}}gathered:
// CHECK-NOT: {{copy(in)?}}(a[
void gathered(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[to[i]] = 0;
}

// CHECK-LABEL: {{^}}sentinel:
// CHECK-NOT: {{copy(in)?}}(a[
void sentinel(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    if (!to[i])
      break;
    a[i] = 0;
  }
}

// CHECK-LABEL: {{^}}odd_guard:
// CHECK-NOT: {{copy(in)?}}(a[
void odd_guard(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (i * i < m)
      a[i] = 0;
}

// CHECK-LABEL: {{^}}handed_on:
// CHECK-NOT: {{copy(in)?}}(a[
void handed_on(double *a, int *to, int n, int m) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    unseen(a);
  }
}
