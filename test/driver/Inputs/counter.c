// A library with a marked global, a marked function and a region.
__attribute__((target(mic))) int Counter = 100;

__attribute__((target(mic))) int bump(void) { return ++Counter; }

int bumpOnDevice(void) {
  int Seen;
#pragma offload target(mic) out(Seen)
  Seen = bump();
  return Seen;
}
