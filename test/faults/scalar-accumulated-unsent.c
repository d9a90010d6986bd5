// A region adds to a scalar that is only copied out.
// RUN: %{twin-is-clean}
// RUN: %{lint-finds}
// RUN: %{check-finds}
int main(void) {
  double total = 1;
// RAN-DAG: :[[@LINE+1]]: note: 'total' was mapped here
#pragma acc serial copyout(total)
  {
#if !FAULT
    total = 1;
#endif
    // LINT: :[[@LINE+2]]:{{[0-9]+}}: error: the device reads 'total' before anything has been sent or written there [-Woffload-uninitialized]
    // RAN-DAG: :[[@LINE+1]]: offload check: the device reads 'total', which was never sent or written there
    total += 2;
  }
  return total != 3;
}
