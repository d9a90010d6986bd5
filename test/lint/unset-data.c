// Private and `copyout` data that is read before it is set.
// RUN: %offloadcc --lint -fopenmp %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
void onlyRead(double *a, int n, double scale, double *weights) {
  double t;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: nothing writes it here
#pragma acc parallel loop copy(a[0 : n]) private(t, scale)
  for (int i = 0; i < n; ++i) {
    t = a[i];
    if (t > 0)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: 'scale' is private, so it has no value when this reads it
      a[i] = t * scale;
  }
#pragma acc parallel loop copy(a[0 : n]) private(weights[0 : 2])
  for (int i = 0; i < n; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: 'weights' is private
    a[i] *= weights[i % 2];
#pragma acc parallel loop copy(a[0 : n]) firstprivate(scale, weights[0 : 2])   \
    private(t)
  for (int i = 0; i < n; ++i) {
    (void)t;
    a[i] *= scale * weights[i % 2] + sizeof t;
  }
#pragma offload target(mic) inout(a : length(n))
#pragma omp parallel for private(scale)
  for (int i = 0; i < n; ++i)
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: 'scale' is private
    a[i] *= scale;
}

static void clear(double *to) { *to = 0; }

void readFirst(double *a, int n) {
  double sum = 0, pair[2];
#pragma acc parallel loop copy(a[0 : n]) private(sum)
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 4; ++k)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: 'sum' is private
      sum += k;
    a[i] = sum;
  }
#pragma acc parallel loop copy(a[0 : n]) private(sum, pair)
  for (int i = 0; i < n; ++i) {
    clear(&sum);
    for (int k = 0; k < 2; ++k) {
      if (k > 0)
        sum += pair[k - 1];
      pair[k] = a[i];
    }
    a[i] = sum;
  }
}

void histogram(int *count, const int *key, int n) {
#pragma acc parallel loop copyin(key[0 : n]) copyout(count[0 : 8])
  for (int i = 0; i < n; ++i)
    if (key[i] >= 0) {
#pragma acc atomic
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: the device reads 'count' before anything has been sent
      count[key[i]] = count[key[i]] + 1;
    }
#pragma acc parallel loop copyin(key[0 : n]) copyout(zero : count[0 : 8])
  for (int i = 0; i < n; ++i)
    if (key[i] >= 0) {
#pragma acc atomic
      ++count[key[i]];
    }
#pragma acc serial loop copyin(key[0 : n]) copyout(count[0 : 1])
  for (int i = 0; i < n; ++i)
    if (i > 0)
      count[0] += key[i];
    else
      count[0] = 0;
}
