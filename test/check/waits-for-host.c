// A queued region that cannot end until the host has gone on.
// RUN: %offloadcc -O2 %s -o %t && %t
// RUN: %offloadcc --check -O2 %s -o %t
// RUN: %t 2> %t.log && FileCheck %s --check-prefix=POLLS < %t.log
// RUN: %t pipe 2> %t.log && FileCheck %s --check-prefix=BLOCKS < %t.log
// RUN: %t flush 2> %t.log && FileCheck %s --check-prefix=FLUSHES < %t.log
#include <assert.h>
#include <unistd.h>

static void polls(void) {
  int flag = 0, result = 0;
#pragma acc data copyin(flag) copyout(result)
  {
    // POLLS: :[[@LINE+1]]: offload check: this queued region seems to wait
#pragma acc serial present(flag, result) async(1)
    {
      int seen = 0;
      while (!seen) {
#pragma acc atomic read
        seen = flag;
      }
      result = seen;
    }
#pragma acc serial present(result) async(1)
    result *= 2;
    flag = 21;
#pragma acc update device(flag) async(2)
#pragma acc wait
  }
  assert(result == 42);
}

static void blocks(void) {
  int ends[2], result = 0;
  assert(pipe(ends) == 0);
  // clang-format off
  // BLOCKS: :[[@LINE+1]]: offload check: this queued region seems to wait
#pragma offload target(mic:0) in(ends) out(result) signal(&result)
  {
    char byte;
    result = read(ends[0], &byte, 1) == 1 ? byte : 0;
  }
  assert(write(ends[1], "x", 1) == 1);
#pragma offload_wait target(mic:0) wait(&result)
  // clang-format on
  assert(result == 'x');
}

static void flushes(void) {
  int *flag = &(int){0}, result = 0;
  // clang-format off
#pragma offload_transfer target(mic:0) in(flag : length(1) free_if(0))
  // FLUSHES: :[[@LINE+1]]: offload check: this queued region seems to wait
#pragma offload target(mic:0) in(flag : length(0) alloc_if(0) free_if(0)) out(result) signal(&result)
  {
    while (!*flag)
      __sync_synchronize();
    result = *flag;
  }
  *flag = 3;
#pragma offload_transfer target(mic:0) in(flag : length(1) alloc_if(0) free_if(0))
#pragma offload_wait target(mic:0) wait(&result)
  // clang-format on
  assert(result == 3);
}

int main(int argc, char **argv) {
  argc == 1 ? polls() : argv[1][0] == 'p' ? blocks() : flushes();
}
