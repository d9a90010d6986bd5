// No name or macro of the user's meets a generated one.
// RUN: %offloadcc -O2 -DType=float -Dcount=7 %s -o %t && %t
// RUN: %offloadcxx -O2 -DType=float -Dcount=7 -gpu=managed -Dsite=1 -x c++ %s -o %t && %t
// RUN: not %offloadcc -DType=float -Dcount=7 -DEXPORTED -c %s -o %t 2>&1 | FileCheck %s
#include <assert.h>

static struct {
  int N;
} Grid = {4};
static int N = 1000, offloadcc_items = 2;
#ifdef EXPORTED
// CHECK: names.c:[[#@LINE+1]]:5: error: 'offloadcc_items1' has the prefix
int offloadcc_items1;
#endif

#define address 1
#define bytes 2
#define next 3
#define end 4
#define stride 5
#define cleanup 6
#define enable 7
#define queue 8
#define text 9
#define data 10
#define element_size 11
#define pitch 12
#define dims 13
#define rank 14
#define flags 15
#define name 16
#define wait_device 17
#define items 18
#define length 19

static void macros(void) {
  Type Values[8], Sum = 0;
  int Scale = count;
#define N Grid.N
#pragma acc kernels copyout(Values[0 : N])
  {
    for (int I = 0; I < N; ++I)
      Values[I] = Scale * stride + end;
    for (int I = 0; I < N; ++I)
      Sum += Values[I] + address;
  }
#pragma acc parallel loop copy(Values[0 : N])
  for (int I = 0; I < N; ++I)
    Values[I] = N + next;
#undef N
  assert(Sum == 160 && Values[3] == 7 && N == 1000);
}

static void later(void) {
  float Narrow[2] = {1, 2};
  int Step = 1, Seen = 0;
#define float double
#pragma acc serial copy(Seen)
  Seen = Narrow[1] + Step;
#define Step 50
  assert(Seen == 3);
#undef Step
#undef float
}

static int run(int X) { return X + 1; }

static void variables(void) {
  int Cells[4][4], sums[2] = {0}, sums_rows = 0, sums_result = 0;
  int offloadcc_args = 10, offloadcc_index = 100, OFFLOADCC_IN = 1000;
#pragma acc parallel loop collapse(2)                                          \
    reduction(+ : sums, sums_rows, sums_result)
  for (int block = 0; block < 4; ++block)
    for (int nest = 0; nest < 4; ++nest) {
      Cells[block][nest] = run(offloadcc_args) + offloadcc_index + OFFLOADCC_IN;
      sums[1] += offloadcc_items;
      sums_rows += 1;
      sums_result += 3;
    }
  assert(Cells[3][3] == 1111 && sums[1] == 32);
  assert(sums_rows == 16 && sums_result == 48);
  int on[2] = {1, 2}, tile = 0, *here = on;
#pragma acc parallel loop copy(here[0 : 2]) reduction(+ : tile) if (on[0])
  for (int nest = 0; nest < 2; ++nest)
    tile += here[nest];
  assert(tile == 3);
  int offloadcc_frame_ = 1;
#pragma offload target(mic) inout(offloadcc_frame_)
  offloadcc_frame_ = run(offloadcc_frame_);
  assert(offloadcc_frame_ == 2);
}

int main(void) {
  macros();
  later();
  variables();
}
