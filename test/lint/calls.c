// Faults that span functions or aliases, each beside its nearest right form.
// RUN: %offloadcc --lint -fopenmp -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <stdio.h>
#include <stdlib.h>

void unseen(double *);
double seconds(void);

static void fill_and_drop(double *a, int n) {
#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = i;
}

static void step(double *a, int n) {
#pragma acc parallel loop present(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

static void fetch(double *a, int n) {
#pragma acc update self(a[0 : n])
}

static void start(double *a, int n) {
#pragma acc parallel loop copy(a[0 : n]) async(1)
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

static void show(const double *a) { printf("%f\n", a[3]); }

void lost_in_a_callee(int n) {
  double *x = calloc(n, sizeof *x);
  fill_and_drop(x, n);
  seconds();
  if (n > 3)
    show(x); // expected-warning {{the host reads 'x', but}}
}

void fetched_or_not(FILE *out, int n) {
  double *x = calloc(n, sizeof *x);
#pragma acc data copyin(x[0 : n])
  for (int t = 0; t < 4; t++) {
    step(x, n);
    fetch(x, n);
    printf("%f\n", x[0]);
    step(x, n);
    unseen(x);
    printf("%f\n", x[0]);
    step(x, n);
    fwrite(x, sizeof *x, n, out); // expected-warning {{the host reads 'x'}}
  }
}

double started_in_a_callee(double *x, double *y, int n) {
  start(y, n);
#pragma acc wait(1)
  start(x, n);
  return y[0] + x[0]; // expected-warning {{'x' is read before the transfer}}
}

void created_and_never_sent(int n) {
  double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
#pragma acc enter data create(x[0 : n], y[0 : n])
#pragma acc update device(y[0 : n])
#pragma acc parallel loop present(x, y)
  for (int i = 0; i < n; i++)
    y[i] += x[i]; // expected-warning {{the device reads 'x' before}}
}

double fetched_before_the_break(double *x, int n) {
#pragma acc data copyin(x[0 : n])
  for (int t = 0;; t++) {
    fetch(x, n);
    if (t == 9)
      break;
    step(x, n);
  }
  return x[0];
}

double swapped(double *u, double *v, int n) {
#pragma acc data copyin(u[0 : n], v[0 : n])
  {
    step(v, n);
    double *old = u;
    u = v;
    v = old;
    fetch(u, n);
  }
  return u[0] + v[0];
}

int scalars(double *a, int n) {
  int lost = 0, kept = 0, temporary = 0;
#pragma acc parallel loop copyin(a[0 : n]) copy(kept)
  for (int i = 0; i < n; i++) {
    temporary = a[i] > 0;
    if (temporary)
      lost = kept = 1;
  }
  return kept + temporary + lost; // expected-warning {{the host reads 'lost'}}
}

void copied_while_queued(double *a, int n) {
#pragma acc parallel loop present(a[0 : n]) async(1)
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma acc update self(a[0 : n]) wait(1)
#pragma acc parallel loop present(a[0 : n]) async(1)
  for (int i = 0; i < n; i++)
    a[i] = i;
// expected-warning@+1 {{'a' is copied back while a queued region}}
#pragma acc update self(a[0 : n])
}

void sums_in_memory(double *a, double *sum, double *rows, int n) {
#pragma acc parallel loop present(a, sum, rows)
  // expected-warning@+1 {{every iteration writes and reads '*sum'}}
  for (int i = 0; i < n; i++) {
    rows[i] += a[i];
    *sum += a[i]; // expected-warning {{parallel iterations all update '*sum'}}
  }
}

double team_and_loop_apart(double *a, int n) {
  double shared = 0, reduced = 0;
#pragma offload target(mic) in(a : length(n))
#pragma omp parallel reduction(+ : reduced)
  {
    double own = 0;
#pragma omp for
    for (int i = 0; i < n; i++) {
      own += a[i];
      reduced += a[i];
      shared += a[i]; // expected-warning {{iterations all update 'shared'}}
    }
  }
  return shared + reduced;
}

void past_a_row(void) {
  static double grid[4][8];
#pragma acc parallel loop
  for (int i = 0; i < 3; i++)
    for (int j = 0; j <= 8; j++)
      grid[i][j] = 0; // expected-warning {{past the end of a row of 'grid'}}
#pragma acc parallel loop
  for (int j = 0; j < 32; j++)
    grid[0][j] = 0;
}
