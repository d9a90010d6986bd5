// A buffer is aligned for its elements, even if the host's came from malloc.
// RUN: %offloadcxx %s -o %t && %t
#include <cassert>

struct alignas(64) Line {
  char bytes[64];
};

template <class T> unsigned long placeOf(T *data) {
  volatile unsigned long place = 0;
#pragma offload target(mic) in(data : length(2))
  place = (unsigned long)data;
  return place;
}

int main() {
  alignas(64) static char memory[256];
  memory[16 + 64] = 7;
  Line *lines = (Line *)(memory + 16);
  volatile unsigned long place = 0;
  char seen = 0;
#pragma offload target(mic) in(lines : length(2))
  place = (unsigned long)lines, seen = lines[1].bytes[0];
  assert(place % 64 == 0 && seen == 7);
  assert(placeOf(lines) % 64 == 0);
  assert(placeOf((int *)lines) % 64 == 16);
}
