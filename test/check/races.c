// Races between iterations. Each is reported the same way
// at any optimisation level and with any number of threads.
// RUN: %offloadcc --check -O2 -w %s -o %t -lm
// RUN: env OFFLOADCC_CPU_THREADS=3 not %t 2> %t.log
// RUN: FileCheck %s --implicit-check-not='offload check' < %t.log
// RUN: %offloadcc --check -O0 -g -w %s -o %t -lm
// RUN: env OFFLOADCC_CPU_THREADS=1 not %t 2>&1 | diff - %t.log
enum { N = 64 };
struct Pair {
  int first, second;
};
static int cell[N], next[N], sums[N], grid[N][N];
static char flags[N];

static void scatter(void) {
#pragma acc parallel loop copyin(cell) copy(sums)
  for (int p = 0; p < N; p++)
    sums[cell[p]] += p + 1;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'sums': iteration p = 8 updates what iteration p = 0 wrote
  // CHECK-NEXT: races.c:[[@LINE-2]]: note: iteration p = 0 wrote it here
  // CHECK-NEXT: races.c:[[@LINE-5]]: note: put '#pragma acc atomic update' before each update of 'sums'
}

static void add(int *total, int more) { *total += more; }
// CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'total': iteration i = 5 updates what iteration i = 2 wrote
// CHECK: note: give 'total' a 'reduction' clause here

static void throughCall(void) {
  int total = 0;
#pragma acc parallel loop copy(total)
  for (int i = 2; i < N; i += 3)
    add(&total, i);
}

static void scratch(void) {
  int t[2];
#pragma acc parallel loop copy(sums) create(t)
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 2; k++)
      t[k] = i + k + 1;
    // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 't': iteration i = 1 overwrites what iteration i = 0 wrote
    // CHECK: note: if 't' is a temporary, add 'private(t)' to this loop
    sums[i] = t[i % 2];
  }
}

static void lastValue(void) {
  int best = -1;
#pragma acc parallel loop vector copy(best) copyin(cell)
  for (int i = 0; i < N; i++)
    if (cell[i] == 3)
      best = i;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'best': iteration i = 11 overwrites what iteration i = 3 wrote
  // CHECK: note: which value stays in 'best' depends on the order
  sums[0] = best;
}

// The loop is independent unless the two overlap.
static void shift(int *to, const int *from, int n) {
#pragma acc parallel loop present(to[0 : n], from[0 : n])
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'to': iteration i = 1 overwrites what iteration i = 0 read
  // CHECK: note: mark this loop 'seq', or write to a second array
}

static void collapsed(void) {
#pragma acc kernels loop independent collapse(2) copy(grid) copyin(cell)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      if (i == 5 && j == 9)
        grid[i][j] = grid[cell[4]][7];
      else
        grid[i][j] = 1;
  // CHECK: races.c:[[@LINE-3]]: offload check: iterations race on 'grid': iteration i = 5, j = 9 reads what iteration i = 4, j = 7 wrote
  // CHECK-NEXT: races.c:[[@LINE-2]]: note: iteration i = 4, j = 7 wrote it here
}

static void innerLoop(void) {
#pragma acc parallel loop gang copy(grid)
  for (int i = 0; i < N; i++) {
#pragma acc loop worker
    for (int j = 9; j < N; j++)
      grid[i][j] = grid[i][j - 9] + 1;
    // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'grid': iteration j = 18 reads what iteration j = 9 wrote
  }
}

static void gangData(void) {
  int listed[2];
#pragma acc parallel loop gang private(listed) copy(grid)
  for (int i = 0; i < N; i++) {
    struct Pair declared;
#pragma acc loop vector
    for (int j = 0; j < N; j++) {
      listed[j % 2] = 1000 + j;
      // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'listed': iteration j = 2 overwrites what iteration j = 0 wrote
      // CHECK: note: the lanes of a gang share 'listed'; 'private(listed)' belongs on this loop
      grid[i][j] = listed[j % 2];
    }
#pragma acc loop vector
    for (int j = 0; j < N; j++) {
      declared.second = 1000 + j;
      // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'declared.second'
      grid[i][j] += declared.second;
    }
  }
}

static void carried(void) {
  int count = 0;
#pragma acc parallel loop copy(sums) copyin(cell)
  for (int i = 0; i < N; i++)
    if (cell[i] == 1)
      sums[count++] = i;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'count': iteration i = 9 updates what iteration i = 1 wrote
}

#pragma acc routine vector
static void mark(char *bytes, const int *at) {
#pragma acc loop vector
  for (int i = 0; i < N; i++)
    bytes[at[i]] = i + 1;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'bytes': iteration i = 8 overwrites what iteration i = 0 wrote
}

static void unset(void) {
  int step = 2, row[4];
#pragma acc parallel loop private(step) copy(sums)
  for (int i = 0; i < N; i++)
    sums[i] += step;
  // CHECK: races.c:[[@LINE-1]]: offload check: the device reads 'step', which is private and has not been set
#pragma acc parallel loop private(row) copy(sums)
  for (int i = 0; i < N; i++) {
    row[0] = i;
    row[1] += row[0];
    // CHECK: races.c:[[@LINE-1]]: offload check: the device reads 'row', which is private and has not been set
    sums[i] = row[1];
  }
}

static void twoLoops(void) {
#pragma acc parallel copy(sums, next)
  {
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      next[i] = 500 + i;
#pragma acc loop gang
    for (int i = 0; i < N - 1; i++)
      sums[i] = next[i] + next[i + 1];
    // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'next': iteration i = 0 reads what iteration i = 1 of an earlier loop wrote
    // CHECK-NEXT: races.c:[[@LINE-5]]: note:
    // CHECK-NEXT: races.c:[[@LINE-5]]: note: gangs do not wait for each other
  }
#pragma acc parallel copy(grid)
  for (int step = 1; step < 4; step++)
#pragma acc loop
    for (int i = 0; i < N - 1; i++)
      grid[step][i] = grid[step - 1][i + 1] + 100;
  // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'grid': iteration i = 0 reads what iteration i = 1 of an earlier loop wrote
}

static void partlyAtomic(void) {
  int found = 0;
#pragma acc parallel loop copy(found, sums)
  for (int i = 0; i < N; i++) {
#pragma acc atomic update
    found++;
    sums[found - 1] = i;
    // CHECK: races.c:[[@LINE-1]]: offload check: iterations race on 'found': iteration i = 1 reads what iteration i = 0 wrote
    // CHECK: note: {{.*}} do both in one '#pragma acc atomic capture'
  }
#pragma acc parallel loop copy(sums)
  for (int i = 0; i < N - 1; i++) {
    sums[i] = -1;
#pragma acc atomic update
    sums[i + 1] += 2;
    // CHECK: races.c:[[@LINE-3]]: offload check: iterations race on 'sums'
    // CHECK: note: make every write of 'sums' in this loop atomic
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    cell[i] = i % 8;
  scatter();
  throughCall();
  scratch();
  lastValue();
#pragma acc data copy(next, cell)
  {
    shift(next, cell, N);
    shift(next, next + 1, N - 1);
  }
  collapsed();
  innerLoop();
  gangData();
  carried();
#pragma acc parallel num_gangs(1) copy(flags) copyin(cell)
  mark(flags, cell);
  unset();
  twoLoops();
  partlyAtomic();
}
// CHECK: offload check: 17 faults
