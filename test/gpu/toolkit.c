// Only libm needs the CUDA toolkit, and -save-temps leaves the PTX.
// RUN: rm -rf %t && mkdir -p %t/out && cd %t
// RUN: %gpucc --cuda-path=%t/none -save-temps -O2 %s -o out/roots
// RUN: FileCheck %s --check-prefix=PTX < roots.ptx
// RUN: not %gpucc --cuda-path=%t/none -DFUNCTION=sin %s -o out/sines 2>&1 | FileCheck %s
// CHECK: error: 'sin' needs libdevice on a GPU, and there is no nvvm/libdevice/libdevice.10.bc in {{.*}}none; install the CUDA toolkit
#include <math.h>

#ifndef FUNCTION
#define FUNCTION sqrt
#endif

double Values[1000];

int main(void) {
  // The arguments come in one block, cut to size, and nothing is on the stack.
  // PTX: .entry
  // PTX: .param .align 8 .b8 {{.*}}_param_1[32]
  // PTX-NOT: .local
  // PTX: ld.global
  // PTX: sqrt.rn.f64
#pragma acc parallel loop
  for (int I = 0; I < 1000; ++I) {
    Values[I] = FUNCTION(Values[I]);
  }
}
