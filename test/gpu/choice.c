// Which device a program uses.
// RUN: %gpucc -O2 %s -o %t
// RUN: %simt env -u OFFLOADCC_DEVICE %t | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: OpenACC on 1 GPUs, LEO on the CPU
// RUN: %simt %t | FileCheck %s --check-prefix=ASKED
// ASKED: OpenACC on 1 GPUs, LEO on a GPU
// RUN: %simt STAND_IN_GPUS=3 %t | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: OpenACC on 3 GPUs
// RUN: %simt OFFLOADCC_DEVICE=cpu %t | FileCheck %s --check-prefix=CPU
// RUN: %simt STAND_IN_GPUS=0 env -u OFFLOADCC_DEVICE %t \
// RUN:   | FileCheck %s --check-prefix=CPU
// CPU: OpenACC on 0 GPUs, LEO on the CPU

// RUN: %simt STAND_IN_GPUS=0 not %t 2>&1 | FileCheck %s --check-prefix=NO-GPU
// NO-GPU: offload error: OFFLOADCC_DEVICE is 'cuda', but
// NO-GPU: the NVIDIA driver did not start: CUDA_ERROR_NO_DEVICE
// RUN: %offloadcc %s -o %t && %simt not %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-CODE
// NO-CODE: has no GPU code: link with --devices=cpu,cuda
#include <openacc.h>
#include <stdio.h>

static int Mark;
#pragma acc declare create(Mark)

int main(void) {
  int Devices = acc_get_num_devices(acc_get_device_type()), Gpus = 0;
  for (int Number = 0; Number < Devices; ++Number) {
    acc_set_device_num(Number, acc_get_device_type());
#pragma acc serial
    Mark = acc_on_device(acc_device_cpu) ? -1 : Number;
  }
  for (int Number = 0; Number < Devices; ++Number) {
    acc_set_device_num(Number, acc_get_device_type());
#pragma acc update self(Mark)
    Gpus += Mark == Number;
  }
  int OnCpu;
#pragma offload target(mic)
  OnCpu = acc_on_device(acc_device_cpu);
  printf("OpenACC on %d GPUs, LEO on %s\n", Gpus, OnCpu ? "the CPU" : "a GPU");
}
