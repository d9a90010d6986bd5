#pragma once
#include "step.h"

static inline void increment(int *Value) {
#pragma acc serial copy(Value[0 : 1])
  *Value += Step;
}
