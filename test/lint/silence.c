// RUN: %offloadcc --lint -Xclang -verify %s
// RUN: %offloadcc --lint -Werror -Wno-offload-missing-reduction %s

double sums(double *a, int n) {
  double sum = 0;
#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    sum += a[i]; // NOLINT(offload-missing-reduction)

  // NOLINTNEXTLINE(offload-lost-result, offload-length-in-bytes)
#pragma acc parallel loop reduction(+ : sum) num_gangs(4) vector_length(128)   \
    copyin(a[0 : n * sizeof(double)])
  for (int i = 0; i < n; i++)
    sum += a[i];

#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    sum += a[i]; // NOLINT(offload-*)

  // expected-note@+1 {{add 'reduction(+:sum)' here}}
#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    // expected-warning@+1 {{parallel iterations all update 'sum'}}
    sum += a[i]; // NOLINT(offload-lost-result)
  return sum;
}
