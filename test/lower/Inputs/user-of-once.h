#pragma once
#include "once.h"

static inline void incrementTwice(int *Value) {
  increment(Value);
  increment(Value);
}
