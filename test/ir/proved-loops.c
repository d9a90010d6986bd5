// A loop that is proved independent is not watched for races. Where the proof
// needs a test for overlap, the loop has a copy that is still vectorised.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{image} = %offloadcc --check -O2 -fopenmp -fPIC -shared -save-temps %s
// RUN: %{image} -DAPART=restrict -o apart
// RUN: not grep -q offloadcc_race_iteration apart.x86-64-v1.ll
// RUN: %{image} -DAPART= -o tested
// RUN: grep -q offloadcc_race_iteration tested.x86-64-v1.ll
// RUN: grep -q 'fmul <2 x double>' tested.x86-64-v1.ll
// RUN: %{image} -DAPART=restrict -DLEO -o leo
// RUN: grep -q 'call.*offloadcc_race_skip_teams(i32 noundef 1)' leo.x86-64-v1.ll
// RUN: grep -q 'fmul <2 x double>' leo.x86-64-v1.ll
double scale(double *APART to, double *APART from, long n) {
  double sum = 0;
#ifdef LEO
#pragma offload target(mic) inout(to, from : length(n *n))
#pragma omp parallel for reduction(+ : sum)
#else
#pragma acc parallel loop present(to[0 : n * n], from[0 : n * n])
#endif
  for (long i = 0; i < n; i++) {
#ifdef LEO
#pragma omp simd reduction(+ : sum)
#else
#pragma acc loop reduction(+ : sum)
#endif
    for (long j = 0; j < n; j++) {
      to[i * n + j] = 3 * from[i * n + j];
      sum += from[i * n + j];
    }
  }
  return sum;
}
