// --emit-source lays its own text out, and leaves the user's as it is.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s layout.c
// RUN: %offloadcc -fopenmp --emit-source layout.c -o out.c
// RUN: FileCheck %s --strict-whitespace --match-full-lines < out.c
// RUN: %offloadcxx -fopenmp -x c++ --emit-source layout.c -o out.cpp
//
// No line is past 100 columns, no mark follows another, and none is left over.
// RUN: not grep -E '^.{101}|@offloadcc[@]' out.c out.cpp
// RUN: sed "/R.($/,/^).;/d" out.c | grep -A1 "^#line" | cut -c1-5 | uniq -d | count 0
//
// DEFINE: %{link} = -fopenmp -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc \
// DEFINE:   -o program && ./program
// RUN: gcc out.c %{link}
// RUN: g++ out.cpp %{link}
// RUN: clang++-22 out.cpp %{link}
// clang-format off
#include <assert.h>
#include <string.h>

//      CHECK:static void scale(float *Values,   int Count) {
// CHECK-NEXT:  /* acc parallel loop copy(Values[0:Count]) */
// CHECK-NEXT:  {
// CHECK-NEXT:    const offloadcc_dim offloadcc_Values_dims[] = {
// CHECK-NEXT:        OFFLOADCC_SECTION(Values, 0, (offloadcc_index)Count)};
//      CHECK:        OFFLOADCC_CAPTURE(OFFLOADCC_BY_VALUE, Count),
// CHECK-NEXT:        OFFLOADCC_CAPTURE_POINTER(Values),
//      CHECK:    offloadcc_acc_compute_in({{.*}});
// CHECK-NEXT:  }
// CHECK-NEXT:}
//      CHECK:OFFLOADCC_KERNEL static void offloadcc_scale_{{.*}} {
//      CHECK:#line [[#@LINE+6]]
// CHECK-NEXT:      Values[ I ]*=2;   /* As written. */
// CHECK-NEXT:  }
static void scale(float *Values,   int Count) {
#pragma acc parallel loop copy(Values[0:Count])
  for (int I = 0; I < Count; I++)
      Values[ I ]*=2;   /* As written. */
}

// Generated statements for a long directive, array notation and a tiled loop.
static void shift(float *AnArrayWithAVeryLongName, const float *AnotherWithALongName, int Count) {
#pragma offload target(mic) inout(AnArrayWithAVeryLongName : length(Count) alloc_if(1)) \
    in(AnotherWithALongName : length(Count) alloc_if(Count > 0) free_if(Count > 0))
#pragma omp parallel for
  for (int AnIndexWithALongName = 0; AnIndexWithALongName < Count; AnIndexWithALongName++)
    AnArrayWithAVeryLongName[AnIndexWithALongName] += AnotherWithALongName[AnIndexWithALongName];
  AnArrayWithAVeryLongName[0:Count] += AnotherWithALongName[0:Count];
  enum { Here = __LINE__ };
  assert(Here == 48);
}

int main(void) {
  float Values[3] = {1, 2, 3}, Ones[3] = {1, 1, 1};
  int Inside = 0;
  scale(Values, 3);
  shift(Values, Ones, 3);
  assert(Values[0] == 4 && Values[2] == 8);
#pragma acc serial copy(Inside)
  Inside = __LINE__;
  assert(Inside == __LINE__ - 1 && strcmp(__FILE__, "layout.c") == 0);
#ifdef __cplusplus
  const char *Text = R"(
#line 5 "other.c"
#line 6 "other.c"
)";
  assert(strlen(Text) == 37);
#endif
#line 500
#pragma acc serial copy(Inside)
  Inside = __LINE__;
  assert(Inside == 501 && __LINE__ == 502);
}
