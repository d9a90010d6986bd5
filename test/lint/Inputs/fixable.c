// clang-format off
double fixable(double *a, int n) {
  double sum = 0, most = 0;
#pragma acc parallel loop copyout(a[0:n]) /* é */
  for (int i = 0; i < n; i++) a[i] += 1;
#pragma acc parallel loop copyin(a[0:sizeof(double) * n]) // why
  for (int i = 0; i < n; i++) { sum += a[i]; if (a[i] > most) most = a[i]; }
#pragma offload target(mic) out(a : length(n))
  for (int i = 0; i < n; i++) a[i] *= 2;
  return sum + most;
}
