/* Both dialects in C. PART gives each build's functions their own names. */
#include <offload.h>
#include <openacc.h>

#define JOIN(a, b) a##_##b
#define NAMED(a, b) JOIN(a, b)

struct series {
  int n;
  double *values;
};

static double factor = 1;
#pragma acc declare create(factor)

#pragma acc routine seq
static double scaled(double x) { return factor * x; }

/* 3 * (0 + 1 + ... + 7), or -1 if the device used the host's memory. */
int NAMED(PART, acc)(void) {
  double values[8], sum = 0, *on_device, *p = values;
  struct series s = {8, values};
  for (int i = 0; i < 8; i++)
    values[i] = i;
  factor = 3;
#pragma acc update device(factor)
#pragma acc enter data copyin(s, s.values[0 : 8])
#pragma acc parallel loop present(s) async(1)
  for (int i = 0; i < 8; i++)
    s.values[i] = scaled(s.values[i]);
#pragma acc host_data use_device(p)
  on_device = p;
#pragma acc parallel loop deviceptr(on_device) reduction(+ : sum) wait(1)
  for (int i = 0; i < 8; i++)
    sum += on_device[i];
#pragma acc exit data copyout(s.values[0 : 8]) delete(s)
  return on_device != values && values[7] == 21 ? sum : -1;
}

// clang-format off
__attribute__((target(mic))) static long step = 1;
__attribute__((target(mic))) static long advance(long x) { return x + step; }

/* 40 + 2, or -1 if the region ran on the host. */
int NAMED(PART, leo)(void) {
  long value = 40, *p = &value;
  int device = -1;
  step = 2;
#pragma offload_transfer target(mic:0) in(p : length(1) free_if(0))
#pragma offload target(mic:0) in(step) out(device) out(p : length(1) alloc_if(0)) signal(p)
  {
    *p = advance(*p);
    device = _Offload_get_device_number();
  }
#pragma offload_wait target(mic:0) wait(p)
  return device == 0 ? value : -1;
}
