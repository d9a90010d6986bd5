// Loops that look like races and are not. The subscripts go through 'at', so
// that nothing is proved and every loop is watched.
// RUN: %offloadcxx --check -O2 -w %s -o %t && %t 2>&1 | count 0
// RUN: %offloadcxx --check -O0 -w %s -o %t && %t 2>&1 | count 0
#include <algorithm>
#include <cassert>
#include <numeric>

constexpr int N = 48;
struct Body {
  double position, velocity;
};
static int at[N], out[N], grid[N][N], level[N];
static char bytes[N];
static Body bodies[N];

static int twice(int value) {
  int local[2] = {value, value};
  return std::accumulate(local, local + 2, 0);
}

template <class Number> static Number sumOf(const Number *data) {
  Number sum = 0, row[2];
#pragma acc parallel loop reduction(+ : sum) private(row)                      \
    copyin(data[0 : N], at)
  for (int i = 0; i < N; i++) {
    row[1] = data[at[i]];
    sum += row[1];
  }
  return sum;
}

static void ownData() {
  int listed[4], bins[4] = {}, j;
#pragma acc parallel loop gang private(listed) reduction(+ : bins)
  for (int i = 0; i < N; i++) {
    int shared[N], total = 0, temporary;
    std::fill(listed, listed + 4, i);
#pragma acc loop vector
    for (j = 0; j < N; j++) {
      int declared[2] = {j, twice(j)};
      temporary = declared[at[j] % 2];
      shared[at[j]] = temporary + listed[j % 4];
    }
#pragma acc loop vector reduction(+ : total) private(listed)
    for (j = 0; j < N; j++) {
      listed[0] = shared[j];
      total += listed[0];
    }
    out[at[i]] = total;
    bytes[at[i]] = i;
    bins[at[i] % 4]++;
  }
  assert(bins[3] == N / 4);
}

static void sameValues() {
  int changed = 0, table[2];
#pragma acc parallel loop copy(changed) create(table)
  for (int i = 0; i < N; i++) {
    table[0] = 7;
    if (at[i] % 2)
      changed = 1;
    if (level[at[i] / 4] == 0)
      level[at[i] / 4] = N + 1;
    out[at[i]] = table[0];
  }
  assert(changed == 1);
  // Row k is written, but never changes.
  for (int k = 0; k < N; k++)
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        grid[i][j] = std::min(grid[i][j], grid[i][k] + grid[k][j]);
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      Body other = bodies[at[j]];
      bodies[i].velocity += other.position + 1;
    }
}

static void atomics() {
  int count = 0, product = 1, lock = 0, guarded = 0;
#pragma acc parallel loop copy(count, product, lock, guarded)
  for (int i = 0; i < N; i++) {
    int slot;
#pragma acc atomic capture
    slot = count++;
    out[slot] = i;
#pragma acc atomic
    product *= i % 16 ? 1 : 2;
    for (int *flag = &lock; __atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE);)
      ;
    *&guarded += at[i];
    __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
  }
  assert(count == N && product == 8 && guarded == N * (N - 1) / 2);
}

static void testBeforeAtomic() {
  int most = 0;
#pragma acc parallel loop copy(most)
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 2; k++)
      if (at[i] + k > most) {
#pragma acc atomic write
        most = N;
      }
  assert(most == N);
}

static void inOrder() {
  // Each gang meets only its own elements again.
#pragma acc parallel
  for (int step = 0; step < 3; step++) {
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      out[at[i]] = i + step;
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      level[i] += out[at[i]];
  }
#pragma acc parallel loop gang vector
  for (int i = 0; i < N; i++)
#pragma acc loop
    for (int j = 1; j < N; j++)
      grid[i][at[j]] += grid[i][at[j - 1]] % 5;
#pragma acc parallel loop num_gangs(1) vector_length(1)
  for (int i = 1; i < N; i++)
    out[at[i]] += out[at[i - 1]];
#pragma acc kernels loop gang vector
  for (int i = 1; i < N; i++)
    out[at[i]] -= out[at[i - 1]] % 3;
  int fresh[1] = {5};
#pragma acc parallel loop gang num_gangs(N) firstprivate(fresh)
  for (int i = 0; i < N; i++)
    out[at[i]] = fresh[0]++;
  assert(std::count(out, out + N, 5) == N);
}

int main() {
  double reals[N];
  for (int i = 0; i < N; i++) {
    reals[i] = at[i] = i * 5 % N;
    for (int j = 0; j < N; j++)
      grid[i][j] = i == j ? 0 : 1 + (i * j + 3 * i) % 17;
  }
  assert(sumOf(at) == sumOf(reals));
  ownData();
  sameValues();
  atomics();
  testBeforeAtomic();
  inOrder();
}
