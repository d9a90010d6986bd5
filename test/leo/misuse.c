// Each misuse stops the program with the variable and the line.
// RUN: %offloadcc -w %s -o %t
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: not %t 2 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t 3 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not %t 4 2>&1 | FileCheck %s --check-prefix=BEYOND
// RUN: not %t 5 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not %t 6 2>&1 | FileCheck %s --check-prefix=INTO
// RUN: ! %t 7 2>%t.log && FileCheck %s --check-prefix=TAG < %t.log
// RUN: ! %t 8 2>%t.log && FileCheck %s --check-prefix=CRASH < %t.log
// RUN: not %t 9 2>&1 | FileCheck %s --check-prefix=EXIT
// clang-format off
#include <stdlib.h>

int main(int argc, char **argv) {
  int data[8] = {0}, other[8], *p = data, *q = other, which = atoi(argv[1]);
#pragma offload_transfer target(mic) in(p : length(4) free_if(0))

#pragma offload_transfer target(mic : -2) if(which == 1)
  // NUMBER: expected a number greater than or equal to -1
#pragma offload_transfer target(mic) in(q : length(1) alloc_if(0)) if(which == 2)
  // ABSENT-DAG: cannot find data associated with pointer variable 'q'
  // ABSENT-DAG: misuse.c:[[#@LINE-2]]
#pragma offload_transfer target(mic) in(p : length(8)) if(which == 3)
  // OVERLAP: overlaps with existing allocation
#pragma offload_transfer target(mic) in(p : length(8) alloc_if(0)) if(which == 4)
  // BEYOND: not subset of existing allocation
#pragma offload_transfer target(mic) in(q : length(-which)) if(which == 5)
  // NEGATIVE: negative
#pragma offload_transfer target(mic) in(p[0:4] : into(q[0:which - 4])) if(which == 6)
  // INTO: differs from size of the destination
#pragma offload_wait target(mic : 0) wait(q) if(which == 7)
  // TAG: does not have a pending signal
#pragma offload target(mic)
  {
    if (which == 8)
      *(volatile int *)8 = 0;
    // CRASH: was terminated by signal 11
    if (which == 9)
      exit(0);
    // EXIT: unexpectedly exited with code 0
  }
}
