// A launch says how much work an iteration is. What cannot be counted must be
// worth a thread, or a long loop would run on one.
// RUN: %offloadcc -fopenmp --emit-source %s -o - | FileCheck %s
void elsewhere(double *row);

void estimates(double *a, int n) {
  // CHECK: {{[.]cost = [0-9][,}]}}
#pragma acc parallel loop present(a)
  for (int i = 0; i < n; i++)
    a[i] += 1;

  // CHECK: {{[.]cost = [0-9][0-9][,}]}}
#pragma acc parallel loop present(a)
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 8; k++)
      a[i] += k;

  // CHECK: {{[.]cost = [0-9]{5,}[,}]}}
#pragma acc parallel loop present(a)
  for (int i = 0; i < 2; i++)
    elsewhere(a + i * n);

  // CHECK: {{[.]cost = [0-9]{5,}[,}]}}
#pragma offload target(mic) inout(a : length(2 * n))
#pragma omp parallel for
  for (int i = 0; i < 2; i++)
#pragma omp simd
    for (int j = 0; j < n; j++)
      a[i * n + j] += 1;

  // The device's n need not be the host's.
  // CHECK: {{^ *}}/* offload target(mic) nocopy
  // CHECK-NOT: {{[.]iteration[s]|[.]cost = [0-9]}}
#pragma offload target(mic) nocopy(a, n)
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
