// With no image, regions and the functions that they call agree on a global.
// DEFINE: %{link} = -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t
// RUN: %offloadcc --emit-source %s -o %t.c && gcc -O2 %t.c %{link} && %t
// RUN: %offloadcxx -x c++ --emit-source %s -o %t.cpp && clang++-22 %t.cpp %{link} && %t
// RUN: %offloadcc -DPOINTER --emit-source %s -o %t.c && gcc %t.c %{link}
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: emitted-globals.c:{{[0-9]+}}: offload error: a function that regions call uses the device global 'Rows'
#include <assert.h>

static int Counts[2] = {1, 2}, *Rows;
#pragma acc declare copyin(Counts) create(Rows)
__attribute__((target(mic))) int Total;

static void count(void) { Counts[1] += Counts[0]; }
__attribute__((target(mic))) void add(int Value) { Total += Value; }
#ifdef POINTER
#pragma acc routine seq
int first(void) { return Rows[0]; }
#endif

int main(void) {
#pragma acc serial async
  {
    Counts[0] = 10;
    count();
  }
#pragma acc update self(Counts) wait
  assert(Counts[1] == 12);

#pragma offload target(mic)
  add(5);
#pragma offload_transfer target(mic) out(Total)
  assert(Total == 5);
}
