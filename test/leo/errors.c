// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note,warning %s
// clang-format off

void clauses(int *p, int *q, int **rows, int *flags) {
  // expected-error@+2 {{pointer 'p' is used in this region but is in no clause}}
#pragma offload target(mic)
  p[1] = 0;
  // expected-error@+1 {{'offload_transfer' needs 'target(mic)'}}
#pragma offload_transfer in(p : length(1))
  // expected-error@+1 {{exclude each other}}
#pragma offload_transfer target(mic) mandatory optional
  // expected-error@+1 {{'into' is for 'in' and 'out' only}}
#pragma offload_transfer target(mic) inout(p[0:1] : into(q[0:1]))
  // expected-error@+1 {{'offload_wait' moves no data}}
#pragma offload_wait target(mic) in(p)
  // expected-error@+1 {{'extent' is for a one-dimensional array of pointers}}
#pragma offload_transfer target(mic) in(p[0:2] : extent(0:2))
  // expected-error@+1 {{need 'extent'}}
#pragma offload_transfer target(mic) in(rows[0:2] : alloc_extent(0:2))
  // expected-error@+1 {{expected one value}}
#pragma offload_transfer target(mic) in(p[0:2] : free_if(flags[0:2]))
#pragma offload_transfer target(mic) in(rows[0:2] : extent(0:2) free_if(flags[0:2]))
}
