// OpenACC's `atomic` is relaxed, and so cannot stand for an ordered one.
// RUN: not %offloadcc -fopenmp -c %s -o %t.o 2>&1 | FileCheck %s

void count(int *total) {
#pragma omp atomic seq_cst
  // CHECK: [[#@LINE+1]]:{{.*}} error: the statement for 'atomic' must be
#pragma acc atomic
  ++*total;
}
