#pragma once

template <class T> T scaled(T *values, int count, T factor) {
  T last = 0;
#pragma offload target(mic) inout(values : length(count))
  for (int i = 0; i < count; ++i)
    last = values[i] *= factor;
  return last;
}
