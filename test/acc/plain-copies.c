// --plain drops no copy, and passes no scalar of `kernels` by value.
// RUN: %offloadcc -Minfo %s -o %t 2>&1 | FileCheck %s --check-prefix=PROVED
// RUN: %offloadcc --plain -Minfo %s -o %t.plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %t && %t.plain
#include <assert.h>

int main(void) {
  int input[2] = {1, 2}, output[2], unread;
  // PROVED: implicit copyin(input)
  // PROVED-NOT: copy(unread)
  // PLAIN-DAG: implicit copy(input)
  // PLAIN-DAG: implicit copy(unread)
#pragma acc kernels
  unread = output[0] = input[0] + input[1];
  assert(output[0] == 3);
}
