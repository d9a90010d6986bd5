// The rewritten source keeps the user's text, and needs only the runtime.
// RUN: %offloadcc --emit-source %s -o %t.c && FileCheck %s < %t.c
// RUN: cp %t.c %t.cpp
// DEFINE: %{link} = -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t && %t
// RUN: gcc -O2 %t.c %{link}
// RUN: clang-22 -O2 %t.c %{link}
// RUN: %offloadcxx -x c++ --emit-source %s -o %t.cpp
// RUN: g++ -O2 %t.cpp %{link}
// RUN: clang++-22 -O2 %t.cpp %{link}
#include <assert.h>

#define SQUARE(x) ((x) * (x))

int main(void) {
  int Values[4] = {1, 2, 3, 4}, Sum = 0;
  // CHECK: {{^ *}}/* acc parallel loop copyin(Values) reduction(+ : Sum) */
  // CHECK: {{^ *}}offloadcc_acc_compute_in(
#pragma acc parallel loop copyin(Values) reduction(+ : Sum)
  for (int I = 0; I < 4; I++) {
    Sum += SQUARE(Values[I]); // Kept.
    Values[I] = 0;
  }
  assert(Sum == 30 && Values[0] == 1);
  // CHECK: {{^ *}}offloadcc_leo_offload(
#pragma offload target(mic) in(Values)
  Sum = Values[3]++;
  assert(Sum == 4 && Values[3] == 4);
}
// CHECK: {{^ *}}Sum += SQUARE(Values[I]); // Kept.
