// The `always` and `capture` modifiers of data clauses.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc --lint -Werror %s
// RUN: %offloadcc -O2 -gpu=managed -DMANAGED %s -o %t && %t
// RUN: not %offloadcc -DWRONG -c %s 2>&1 | FileCheck %s
#include <assert.h>

static void captured(void) {
  int Values[1] = {1}, always = 0, zero = 0;
#pragma acc data copyin(capture : Values) copy(always, zero)
  {
    Values[0] = 2;
#pragma acc serial present(Values)
    always = Values[0];
  }
  assert(always == 1);
}

int main(void) {
  captured();
#ifndef MANAGED
  int Values[3] = {1, 0, 0};
#pragma acc enter data copyin(Values)
  Values[0] = 9;
#pragma acc serial copy(always : Values)
  Values[1] = Values[0];
  assert(Values[1] == 9);

  Values[0] = 5;
#pragma acc serial copy(alwaysin : Values[0 : 1])
  Values[2] = Values[0]++;
  assert(Values[0] == 5 && Values[2] == 0);
#pragma acc serial copy(alwaysout : Values)
  Values[1] = 0;
  assert(Values[0] == 6 && Values[2] == 5);

  Values[0] = 7;
#pragma acc enter data copyin(always, readonly : Values)
  Values[0] = 0;
#pragma acc exit data copyout(always : Values)
  assert(Values[0] == 7);
#pragma acc exit data delete(Values)
#endif
#ifdef WRONG
  // CHECK: error: 'alwaysout' is not a modifier of 'copyin'
#pragma acc enter data copyin(alwaysout : Values)
  // CHECK: error: 'always' is not a modifier of 'create'
#pragma acc enter data create(always : Values)
#endif
}
