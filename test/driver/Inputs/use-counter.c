// Prints "101 102 103 103 host=100" if all device code has one Counter.
#include <stdio.h>

__attribute__((target(mic))) extern int Counter;
__attribute__((target(mic))) int bump(void);
int bumpOnDevice(void);

int main(void) {
  int First = bumpOnDevice(), Second, Third;
#pragma offload target(mic) out(Second, Third) nocopy(Counter)
  {
    Second = bump();
    Third = ++Counter;
  }
  int Host = Counter;
#pragma offload_transfer target(mic) out(Counter)
  printf("%d %d %d %d host=%d\n", First, Second, Third, Counter, Host);
  return 0;
}
