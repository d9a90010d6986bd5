// RUN: %offloadcc -w -O2 %s -o %t && %t
// clang-format off
#include <assert.h>
#include <offload.h>
#include <unistd.h>

int main(void) {
  // The region cannot finish until the host has gone on and written to a pipe.
  int ends[2], value = 1, result = 0, data[2] = {1, 2}, *p = data;
  assert(pipe(ends) == 0);
#pragma offload target(mic:0) in(ends, value) out(result) signal(&result)
  {
    char byte;
    result = read(ends[0], &byte, 1) + 10 * value;
  }
  value = 2;
  assert(!_Offload_signaled(0, &result));
  assert(write(ends[1], "x", 1) == 1);
#pragma offload_wait target(mic:0) (&result)
  assert(result == 11);

#pragma offload_transfer target(mic:0) in(p : length(2) free_if(0)) signal(p)
#pragma offload target(mic:0) nocopy(p) wait(p) signal(1)
  p[0] += p[1];
  // With no number, it is device 0.
#pragma offload_transfer target(mic) out(p : length(2) alloc_if(0)) wait(1)
  assert(data[0] == 3);

// Tags that were never set are stable, and differ.
  char *unset;
  int other;
#pragma offload_transfer target(mic:0) signal(other)
#pragma offload target(mic:0) in(ends) out(result) signal(unset)
  result = read(ends[0], &result, 1);
#pragma offload_wait target(mic:0) wait(other)
  assert(!_Offload_signaled(0, unset));
  assert(write(ends[1], "x", 1) == 1);
#pragma offload_wait target(mic:0) wait(unset)
  assert(result == 1);

  // A region sees the small locals that the one it waits for has changed.
  int count = 1, pair[2] = {1, 1};
#pragma offload target(mic:0) signal(&count)
  {
    usleep(20000);
    count = pair[1] = 5;
  }
#pragma offload target(mic:0) wait(&count) signal(pair)
  pair[0] = count + pair[1];
#pragma offload_wait target(mic:0) wait(pair)
  assert(pair[0] == 10 && pair[1] == 5);

  _Offload_stream line = _Offload_stream_create(0, 1);
  for (int digit = 1; digit <= 3; ++digit) {
#pragma offload target(mic:0) stream(line) in(digit) out(value)
    {
      static int number;
      value = number = 10 * number + digit;
    }
  }
#pragma offload_wait stream(line)
  assert(value == 123 && _Offload_stream_completed(0, line));
  assert(_Offload_stream_destroy(0, line));
}
