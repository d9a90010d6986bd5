// Iterations that all write one place, each beside its nearest right program.
// RUN: %offloadcc --lint -fopenmp %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
enum { N = 64 };
struct Point {
  double x, y;
};
static double grid[N][N], line[N];
int gangNumber(void);

void scratchArray(void) {
  double t[4];
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: add 'private(t)' here
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
    for (int k = 0; k < 4; ++k)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 't' [-Woffload-race]
      t[k] = grid[i][k];
    line[i] = t[0] * t[3];
  }
#pragma acc parallel loop private(t)
  for (int i = 0; i < N; ++i) {
    for (int k = 0; k < 4; ++k)
      t[k] = grid[i][k];
    line[i] = t[0] * t[3];
  }
  // Every iteration stores the same values.
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
    for (int k = 0; k < 4; ++k)
      t[k] = k;
    line[i] = t[0] * t[3];
  }
#pragma acc parallel loop gang num_gangs(1)
  for (int i = 0; i < N; ++i) {
    t[1] = line[i];
    line[i] = t[i % 2];
  }
}

static void load(struct Point *p, int i) { p->x = p->y = i; }

void scratchStruct(void) {
  struct Point p;
#pragma acc kernels loop independent
  for (int i = 0; i < N; ++i) {
    double twice = 2 * line[i];
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 'p'
    p.x = twice;
    line[i] = p.x * p.x;
  }
#pragma acc parallel loop
  for (int i = 0; i < N; ++i) {
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 'p'
    load(&p, i);
    line[i] = p.y;
  }
  // `kernels` runs this one in order.
#pragma acc kernels loop
  for (int i = 0; i < N; ++i) {
    p.x = line[i];
    line[i] = p.x * p.x;
  }
}

void scratchPointer(double *work, int m) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: add 'private(work[0:count])' here
#pragma acc parallel loop present(work[0 : m])
  for (int i = 0; i < N; ++i) {
    for (int k = 0; k < m; ++k)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 'work'
      work[k] = i + k;
    line[i] = work[m / 2];
  }
#pragma acc parallel loop present(work[0 : N * m])
  for (int i = 0; i < N; ++i) {
    double *mine = work + i * m;
    for (int k = 0; k < m; ++k)
      mine[k] = i + k;
    line[i] = mine[m / 2];
  }
#pragma acc parallel present(work[0 : m])
  {
    int gang = gangNumber();
#pragma acc loop gang
    for (int i = 0; i < N; ++i)
      work[gang] = i;
  }
}

void levels(void) {
  double t[2];
#pragma acc parallel loop gang private(t)
  for (int j = 0; j < N; ++j)
#pragma acc loop vector
    for (int i = 0; i < N; ++i) {
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 't'
      t[0] = t[1] = i + j;
      grid[j][i] = t[i % 2];
    }
#pragma acc parallel loop gang firstprivate(t)
  for (int j = 0; j < N; ++j) {
#pragma acc loop vector
    for (int i = 0; i < 2; ++i)
      t[i] = i + j;
    line[j] = t[0] + t[1];
  }
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < N; ++j)
    for (int i = 0; i < N; ++i)
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write the same 'line[j]'
      line[j] = grid[j][i];
}

int position(void) {
  double least = 1e9;
  int where = 0, found = 0;
#pragma acc parallel loop reduction(min : least) copy(where)
  for (int i = 0; i < N; ++i)
    if (line[i] < least) {
      least = line[i];
      // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations race on 'where'
      where = i;
    }
  // One iteration at most may match.
#pragma acc parallel loop copy(found)
  for (int i = 0; i < N; ++i)
    if (line[i] == least)
      found = i;
  return where + found;
}

void team(int n) {
  int i, j;
  double t;
#pragma offload target(mic)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} note: add 'private(j)' here
#pragma omp parallel for
  for (i = 0; i < N; ++i) {
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 't'
    t = line[i];
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} warning: parallel iterations all write and read the same 'j'
    for (j = 0; j < N; ++j)
      grid[i][j] = t;
  }
#pragma offload target(mic)
#pragma omp parallel private(t)
  {
    int thread = gangNumber();
#pragma omp for collapse(2)
    for (i = 0; i < N; ++i)
      for (j = 0; j < N; ++j) {
        t = i + j;
        line[thread] = t;
      }
  }
#pragma offload target(mic)
#pragma omp parallel for
  for (i = 0; i < N; ++i) {
    t = 2 * n;
    line[i] = t;
  }
}
