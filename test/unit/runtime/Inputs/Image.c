#include "offloadcc/abi.h"

int offloadcc_image_device = -1;
void *offloadcc_image_imports[2];

int Counter = 10;
int Table[4] = {1, 2, 3, 4};
const int Primes[3] = {2, 3, 5};

int twice(int Value) { return 2 * Value + Counter; }

void countUp(const offloadcc_arg *Args) {
  int *Result = Args[0].address;
  Result[0] = ++Counter;
  Result[1] = offloadcc_image_device;
  Result[2] = Table[3];
}
