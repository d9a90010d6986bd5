// The C library's functions keep their result types with no header.
// RUN: %offloadcc -w %s -o %t && env WORD=2.5 %t
#include <assert.h>

int main(void) {
  long start = 40000000;
  double number = 0;
  const char *date = ctime(&start);
  assert(date[23] == '1');
  const char *word = getenv("WORD");
#pragma offload target(mic) in(word)
  number = atof(word);
  assert(number == 2.5 && sysconf(2) == 3);
  halve(&number);
  assert(number == 1.25);
}

static void halve(double *number) { *number /= 2; }

// Not the library's.
int sysconf(int value) { return value + 1; }
