// The host runs the CPU image's build of a kernel only if the two do the same.
// RUN: %offloadcc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %offloadcc -O2 %s -o %t && %t where | FileCheck %s
#include <openacc.h>
#include <stdio.h>

int level = 1;
#pragma acc declare copyin(level)
static int readLevel(void) { return level; }

// In the program itself, code lies below `etext`.
extern char etext;
__attribute__((noinline)) static char *caller(void) {
  return __builtin_return_address(0);
}

// IR: define {{.*}}@offloadcc_plain_{{.*}} [[PLAIN:#[0-9]+]]
// IR: attributes [[PLAIN]] = {{.*}} optnone
static int plain(int onDevice) {
  long place;
#pragma acc serial if (onDevice) copyout(place)
  place = (long)caller();
  return place > (long)&etext;
}

static int usesGlobal(int onDevice) {
  int seen;
#pragma acc serial if (onDevice) copyout(seen)
  seen = readLevel();
  return seen;
}

static int asksDevice(int onDevice) {
  int seen;
#pragma acc serial if (onDevice) copyout(seen)
  seen = acc_on_device(acc_device_host);
  return seen;
}

int main(int count, char **words) {
  printf("device %d %d\n", usesGlobal(1), asksDevice(1)); // CHECK: device 1 0
  level = 2;
  printf("host %d %d\n", usesGlobal(0), asksDevice(0)); // CHECK: host 2 1
  // Where the code lies is no part of OpenACC, so it is shown only on request.
  if (count > 1)
    printf("borrowed %d\n", plain(0)); // CHECK: borrowed 1
}
