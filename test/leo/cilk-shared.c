// RUN: not %offloadcc -c %s -o %t 2>&1 | FileCheck %s
int _Cilk_shared counter;
// CHECK: :[[#@LINE-1]]:5: error: '_Cilk_shared' is not supported
// CHECK: note: use '#pragma offload'
