// A checkpoint is written from the host's copy.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
#include <stdio.h>

int main(void) {
  double a[100] = {0};
  FILE *out = tmpfile();
// RAN-DAG: :[[@LINE+1]]: note: {{.*}} was mapped here
#pragma acc data copy(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++)
      a[i] = i;
#if !FAULT
#pragma acc update self(a)
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the host reads 'a', but the device's result was never copied back [-Woffload-lost-result]
    // RAN-DAG: :[[@LINE+1]]: offload check: the host reads 'a', which the device has changed since
    fwrite(a, sizeof a[0], 100, out);
  }
  return fclose(out);
}
