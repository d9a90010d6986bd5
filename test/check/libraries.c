// What a library writes counts as written, even if it leaves the same values.
// RUN: clang -shared -fPIC %S/Inputs/library.c -o %t.so
// RUN: %offloadcc --check -O2 %s %t.so -o %t && %t
// RUN: %offloadcc --check -O0 -g %s %t.so -o %t && %t
#include <assert.h>

void fill(double *a, int n, double x);
void plan(double *a);
void execute(int n, double x);

enum { N = 64 };
static double a[N];

static double sum_on_device(void) {
  double sum = 0;
#pragma acc parallel loop present(a) reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
  return sum;
}

static void set_on_device(double x) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] = x;
}

int main(void) {
#pragma acc data create(a)
  {
#pragma acc host_data use_device(a)
    fill(a, N, 0);
    assert(sum_on_device() == 0);

    set_on_device(1);
    fill(a, N, 0);
    assert(a[3] == 0);

    plan(a);
    set_on_device(2);
    execute(N, 5);
    assert(a[3] == 5);
  }

  double *b = a;
#pragma offload target(mic) out(b : length(N))
  {
    fill(b, N, 3);
    b[0] += b[1];
  }
  assert(a[0] == 6 && a[1] == 3);
}
