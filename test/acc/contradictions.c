// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// clang-format off
void clauses(int *a, int n) {
  // expected-error@+1 {{'if' contradicts the 'if' before it}}
#pragma acc update self(a[0:n]) if(n > 0) if(n > 1)
#pragma acc update self(a[0:n]) if(n > 0) if(n > 0)
  // expected-error@+1 {{'async' contradicts the 'async' before it}}
#pragma acc update self(a[0:n]) async(1) async
#pragma acc update self(a[0:n]) async(1) device_type(nvidia) async(2)
  // expected-error@+1 {{'auto' contradicts the 'seq' before it}}
#pragma acc parallel loop seq auto present(a)
  for (int i = 0; i < n; i++) a[i] = 0;
  // expected-error@+1 {{'independent' contradicts the 'auto' before it}}
#pragma acc kernels loop auto independent present(a)
  for (int i = 0; i < n; i++) a[i] = 0;
  // expected-error@+1 {{'default' contradicts the 'default' before it}}
#pragma acc serial default(none) default(present) present(a)
  a[0] = 0;
}
