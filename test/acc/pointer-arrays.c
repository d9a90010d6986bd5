// Where copying an array of pointers is only a warning, those whose targets are
// present lead to the device's copies.
// RUN: %offloadcc -Wno-offload-pointer-array %s -o %t && %t
#include <assert.h>
#include <stdlib.h>

enum { Rows = 100 };

struct Row {
  int length, *cells;
};

int main(void) {
  int *cells = calloc(Rows, sizeof *cells), *table[Rows], **rows = table;
  struct Row *records = calloc(Rows, sizeof *records);
  for (int i = 0; i < Rows; ++i)
    records[i].cells = table[i] = cells + i;
#pragma acc data copy(cells[0 : Rows])
  {
#pragma acc parallel loop copy(rows[0 : Rows]) copyin(records[0 : Rows])
    for (int i = 0; i < Rows; ++i) {
      ++*rows[i];
      ++*records[i].cells;
    }
#pragma acc parallel loop
    for (int i = 0; i < Rows; ++i)
      *table[i] += 10;
  }
#pragma offload target(mic) inout(cells : length(Rows)) in(rows : length(Rows))
  for (int i = 0; i < Rows; ++i)
    *rows[i] += 100;
  for (int i = 0; i < Rows; ++i)
    assert(cells[i] == 112 && rows[i] == cells + i);
}
