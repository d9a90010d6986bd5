// A function with an offload may start with a floating-point pragma.
// RUN: %offloadcc -O2 %s -o %t && %t
#define EXACT _Pragma("STDC FP_CONTRACT OFF")

static double inLine(double x) {
#pragma STDC FP_CONTRACT OFF
#pragma clang fp reassociate(off)
#pragma offload target(mic) inout(x)
  x = x * x + 1;
  return x;
}

static double inMacro(double x) {
  EXACT
#pragma offload target(mic) inout(x)
  x = x * x + 1;
  return x;
}

int main(void) { return inLine(2) != 5 || inMacro(3) != 10; }
