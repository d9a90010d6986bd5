// RUN: %offloadcc --lint -Xclang -verify %s
// clang-format off

int misuse(int *p, int *q) {
  p[:] = q[0:4];
  // expected-error@+2 {{cannot tell how many elements '[:]' has here}}
  // expected-note@+1 {{give a length}}
  p[:] = 0;
  // expected-error@+1 {{expected '[:]', '[start:length]' or}}
  p[:4] = q[0:4];
  // expected-error@+1 {{expected an array section}}
  p[0] = __sec_reduce_add(q[0]);
  int grid[4][4];
  // expected-error@+1 {{this section has rank 1, and the others have rank 2}}
  grid[:][:] = q[0:4];
  // expected-error@+1 {{',' cannot join a section and a scalar}}
  p[0:4] = *q, ++q;
  // expected-error@+2 {{array notation cannot be used here}}
  // expected-note@+1 {{use it in an expression statement}}
  return p[0:4];
}
