// What `kernels` makes of the outermost loop of each function.
// RUN: %offloadcc -fsyntax-only -w -Minfo %s 2>&1 | FileCheck %s
#include <math.h>
#include <stdlib.h>

#define PARAMETERS                                                             \
  double *restrict a, double *restrict b, double *p, double *q, int *to,       \
      struct grid *g, double **rows, int n, int m, int ld
#define AT(i, j) ((i) * (m + 2) + (j))

struct grid {
  int n;
  double *u, *v, x, y;
};
double table[100][100], other[100][100], total;
int counter;
#pragma acc declare create(counter, total)
double unseen(double);
static double square(double x) { return x * x; }
static void store(double *where, int at, double x) { where[at] = x; }
static int next(void) { return counter++; }
static double peek(void) { return total; }

// CHECK-LABEL: {{^}}restricted:
void restricted(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    a[i] = b[i + 1] + p[i - 1];
}

// CHECK-LABEL: {{^}}may_alias:
void may_alias(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    p[i] = q[i];
}

// CHECK-LABEL: {{^}}made_from_restricted:
void made_from_restricted(PARAMETERS) {
  double *shifted = a + 1;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    a[i] = shifted[i];
}

// CHECK-LABEL: {{^}}new_blocks:
void new_blocks(PARAMETERS) {
  double *x = malloc(8 * n), *y = malloc(8 * n);
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    x[i] = y[to[i]];
}

// CHECK-LABEL: {{^}}recurrence:
void recurrence(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes 'a[i]' and another may read it as 'a[i - 1]'
  for (int i = 0; i < n; i++)
    a[i] = a[i - 1];
}

// CHECK-LABEL: {{^}}reads_ahead:
void reads_ahead(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int i = 0; i < n; i++)
    a[i] = a[i + 1];
}

// CHECK-LABEL: {{^}}even_and_odd:
void even_and_odd(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    a[2 * i] = a[2 * i + 3];
}

// CHECK-LABEL: {{^}}step_of_two:
void step_of_two(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 1; i < n; i += 2)
    a[i] = a[i - 1] + a[i + 1];
}

// CHECK-LABEL: {{^}}upper_half:
void upper_half(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    a[i + n] = a[i];
}

// CHECK-LABEL: {{^}}unknown_distance:
void unknown_distance(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    a[i + m] = a[i];
}

// CHECK-LABEL: {{^}}reversal:
void reversal(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int i = 0; i < n; i++)
    a[i] = a[n - 1 - i];
}

// CHECK-LABEL: {{^}}row_major:
void row_major(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += 1;
}

// CHECK-LABEL: {{^}}column_major:
void column_major(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[j * n + i] += 1;
}

// CHECK-LABEL: {{^}}leading_dimension:
void leading_dimension(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] += 1;
}

// CHECK-LABEL: {{^}}rows_run_over:
void rows_run_over(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= m; j++)
      a[i * m + j] += 1;
}

// CHECK-LABEL: {{^}}halo:
void halo(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 1; j <= m; j++)
      a[AT(i, j)] = a[AT(i, j - 1)] + b[AT(i - 1, j)];
}

// CHECK-LABEL: {{^}}middle_of_three:
void middle_of_three(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int j = 0; j < m; j++)
    for (int k = 0; k < ld; k++)
      for (int i = 0; i < n; i++)
        a[(k * m + j) * n + i] += 1;
}

// CHECK-LABEL: {{^}}triangle:
void triangle(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      a[i * n + j] = 0;
}

// CHECK-LABEL: {{^}}tiles:
void tiles(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int t = 0; t < n; t += 8)
    for (int i = t; i < (t + 8 < n ? t + 8 : n); i++)
      a[i] += 1;
}

// CHECK-LABEL: {{^}}transpose_in_place:
void transpose_in_place(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      table[i][j] = table[j][i];
}

// CHECK-LABEL: {{^}}named_arrays:
void named_arrays(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      table[i][j] = other[j][i];
}

// CHECK-LABEL: {{^}}row_with_scatter:
void row_with_scatter(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      table[i][to[j]] += 1;
}

// CHECK-LABEL: {{^}}flattened:
void flattened(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int i = 0; i < n; i++) {
    double *flat = &table[0][0];
    flat[i + 101] = table[1][i];
  }
}

// CHECK-LABEL: {{^}}variable_rows:
void variable_rows(PARAMETERS) {
  double (*v)[m] = (double (*)[m])p;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      v[i][j] = v[i][j - 1];
}

// CHECK-LABEL: {{^}}members:
void members(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < g->n; i++)
    g->u[i] = g->v[i];
}

// CHECK-LABEL: {{^}}other_field:
void other_field(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    g[i].x = g[i + 1].y;
}

// CHECK-LABEL: {{^}}jagged:
void jagged(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      rows[i][j] += 1;
}

// CHECK-LABEL: {{^}}jagged_recurrence:
void jagged_recurrence(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      rows[i][j] = rows[i - 1][j];
}

// CHECK-LABEL: {{^}}scatter:
void scatter(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same 'a[to[i]]'
  for (int i = 0; i < n; i++)
    a[to[i]] += 1;
}

// CHECK-LABEL: {{^}}atomic_scatter:
void atomic_scatter(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    a[to[i]] += 1;
  }
}

// CHECK-LABEL: {{^}}gather_may_alias:
void gather_may_alias(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'p[i]' may overlap 'q[to[i]]'; declare the pointers 'restrict'
  for (int i = 0; i < n; i++)
    p[i] = q[to[i]];
}

// CHECK-LABEL: {{^}}sparse_rows:
void sparse_rows(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = to[i]; j < to[i + 1]; j++)
      sum += b[j];
    a[i] = sum;
  }
}

// CHECK-LABEL: {{^}}periodic:
void periodic(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel if a run-time test finds no overlap
  for (int i = 0; i < n; i++)
    p[i] = q[(i + 1) % n];
}

// CHECK-LABEL: {{^}}index_temporary:
void index_temporary(PARAMETERS) {
  int at;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      at = i * m;
      at += j;
      a[at] = 0;
    }
}

// CHECK-LABEL: {{^}}row_pointer:
void row_pointer(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
    double *row = a + i * m;
    for (int j = 0; j < m; j++)
      row[j] = 0;
  }
}

// CHECK-LABEL: {{^}}index_set_on_one_path:
void index_set_on_one_path(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same
  for (int i = 0; i < n; i++) {
    int at = i;
    if (b[i] > 0)
      at = 0;
    a[at] += 1;
  }
}

// CHECK-LABEL: {{^}}index_changed_through_pointer:
void index_changed_through_pointer(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same
  for (int i = 0; i < n; i++) {
    int at = i, *to_at = &at;
    *to_at = 0;
    a[at] += 1;
  }
}

// CHECK-LABEL: {{^}}narrow_index:
void narrow_index(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: different iterations may write the same
  for (int i = 0; i < n; i++)
    a[(unsigned char)i] += 1;
}

// CHECK-LABEL: {{^}}unsigned_minus_one:
void unsigned_minus_one(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (unsigned i = 1; i < 50; i++)
    a[i] = a[i + -1u];
}

// CHECK-LABEL: {{^}}running_index:
void running_index(PARAMETERS) {
  int at = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'at' carries a value
  for (int i = 0; i < n; i++)
    a[at++] = 0;
}

// CHECK-LABEL: {{^}}set_on_one_path:
void set_on_one_path(PARAMETERS) {
  double x = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'x' carries a value
  for (int i = 0; i < n; i++) {
    if (b[i] > 0)
      x = b[i];
    a[i] = x;
  }
}

// CHECK-LABEL: {{^}}last_value_used:
void last_value_used(PARAMETERS) {
  double x = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: the last value of 'x' may be used after the loop
  for (int i = 0; i < n; i++) {
    x = b[i];
    a[i] = x;
  }
  total = x;
}

// CHECK-LABEL: {{^}}last_value_overwritten:
void last_value_overwritten(PARAMETERS) {
  double x = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
    x = b[i];
    a[i] = x;
  }
  x = 1;
  total = x;
}

// CHECK-LABEL: {{^}}maximum:
void maximum(PARAMETERS) {
  double most = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Generating implicit reduction(max:most)
  for (int i = 0; i < n; i++)
    most = fmax(fabs(b[i]), most);
  total = most;
}

// CHECK-LABEL: {{^}}minimum_by_if:
void minimum_by_if(PARAMETERS) {
  double least = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Generating implicit reduction(min:least)
  for (int i = 0; i < n; i++)
    if (b[i] < least)
      least = b[i];
  total = least;
}

// CHECK-LABEL: {{^}}position_of_maximum:
void position_of_maximum(PARAMETERS) {
  double most = 0;
  int at = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'most' carries a value
  for (int i = 0; i < n; i++)
    if (b[i] > most) {
      most = b[i];
      at = i;
    }
  total = most + at;
}

// CHECK-LABEL: {{^}}prefix_sum:
void prefix_sum(PARAMETERS) {
  double sum = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'sum' carries a value
  for (int i = 0; i < n; i++)
    a[i] = sum += b[i];
}

// CHECK-LABEL: {{^}}truncating_sum:
void truncating_sum(PARAMETERS) {
  int sum = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'sum' carries a value
  for (int i = 0; i < n; i++)
    sum += b[i];
  total = sum;
}

// CHECK-LABEL: {{^}}two_operators:
void two_operators(PARAMETERS) {
  double x = 0;
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'x' carries a value
  for (int i = 0; i < n; i++) {
    x += b[i];
    x *= 2;
  }
  total = x;
}

// CHECK-LABEL: {{^}}sum_in_memory:
void sum_in_memory(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: every iteration writes '*p'
  for (int i = 0; i < n; i++)
    *p += b[i];
}

// CHECK-LABEL: {{^}}shared_scratch:
void shared_scratch(PARAMETERS) {
  double scratch[2];
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: every iteration writes 'scratch[0]'
  for (int i = 0; i < n; i++) {
    scratch[0] = b[i];
    a[i] = scratch[0];
  }
}

// CHECK-LABEL: {{^}}local_scratch:
void local_scratch(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++) {
    double scratch[2] = {b[i]};
    a[i] = scratch[0];
  }
}

// CHECK-LABEL: {{^}}visible_calls:
void visible_calls(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop is parallel:
  for (int i = 0; i < n; i++)
    store(a, i, square(sqrt(b[i])));
}

// CHECK-LABEL: {{^}}call_that_collides:
void call_that_collides(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'store(a, 0, b[i])' may write the same place
  for (int i = 0; i < n; i++)
    store(a, 0, b[i]);
}

// CHECK-LABEL: {{^}}call_with_state:
void call_with_state(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'next()' may write the same place
  for (int i = 0; i < n; i++)
    a[i] = next();
}

// CHECK-LABEL: {{^}}call_reads_the_sum:
void call_reads_the_sum(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: 'total' changes in the loop
  for (int i = 0; i < n; i++) {
    total += b[i];
    a[i] = peek();
  }
}

// CHECK-LABEL: {{^}}unseen_call:
void unseen_call(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: the effects of 'unseen(b[i])' are not known
  for (int i = 0; i < n; i++)
    a[i] = unseen(b[i]);
}

// CHECK-LABEL: {{^}}time_steps:
void time_steps(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: one iteration writes
  for (int k = 1; k < m; k++)
    for (int i = 0; i < n; i++)
      p[k * n + i] = p[(k - 1) * n + i] + q[i];
}

// CHECK-LABEL: {{^}}early_exit:
void early_exit(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: its body can leave it early
  for (int i = 0; i < n; i++) {
    if (b[i] < 0)
      break;
    a[i] = 0;
  }
}

// CHECK-LABEL: {{^}}bound_changes:
void bound_changes(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially: the body changes 'n'
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    n--;
  }
}

// CHECK-LABEL: {{^}}bound_in_written_array:
void bound_in_written_array(PARAMETERS) {
#pragma acc kernels
  // CHECK: [[@LINE+1]], Loop runs sequentially:
  for (int i = 0; i < to[0]; i++)
    to[i] = 0;
}
