// Device numbers wrap around, and a declared variable never exits.
// REQUIRES: omp-offload
// RUN: %{same} %s | FileCheck %s
// clang-format off
#include <assert.h>
#include <openacc.h>

static int kept[2];
#pragma acc declare create(kept)

// The host's array stays as it is only if a device runs the region.
static int runsOnDevice(void) {
  int cells[1] = {1};
#pragma acc serial copyin(cells)
  cells[0] = 0;
  return cells[0];
}

int main(int count, char **words) {
  // CHECK: omp_set_default_device(device_numbered(count + 3));
  acc_set_device_num(count + 3, acc_device_not_host);
  assert(runsOnDevice());
  // CHECK: omp_set_default_device(device_numbered(-count));
#pragma acc set device_num(-count)
  assert(runsOnDevice());
  // CHECK: omp_set_default_device(0 % omp_get_num_devices());
  acc_set_device_num(0 % acc_get_num_devices(acc_device_not_host), acc_device_not_host);
  assert(acc_get_num_devices(acc_device_radeon) == 0);

#pragma acc serial
  kept[1] = 5;
#pragma acc exit data copyout(kept)
  assert(kept[1] == 0);
#pragma acc update self(kept)
  assert(kept[1] == 5);
  acc_shutdown(acc_device_not_host);
}
