// A C kernel is a function of its own, so it declares local types again.
// RUN: %offloadcc -O1 %s -o %t && %t
// RUN: %offloadcc --emit-source %s -o %t.c
// RUN: gcc %t.c -I%{include} -L%{lib} -Wl,-rpath,%{lib} -loffloadcc -o %t.gcc && %t.gcc
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

static struct {
  short Level;
} Unnamed = {3};

static void sized(int Rows, int Columns, double Grid[restrict Rows][Columns]) {
  typedef double Row[Columns];
  Columns = 0;
#pragma acc parallel loop copy(Grid[0 : Rows])
  for (int I = 0; I < Rows; I++) {
    Row *Mine = &Grid[I];
    (*Mine)[2] = sizeof(Row) + sizeof Grid[0] + Columns;
  }
}

int main(void) {
  enum Colour { Red = 4, Green };
  typedef struct {
    char Tag;
    union {
      int Whole;
      float Real;
    };
    unsigned Bits : 3;
    enum Colour Shade;
  } __attribute__((packed)) Cell;
  struct Link {
    struct Link *Next;
    Cell Cells[2];
  } Head = {0};
  int triple(int);
  register size_t Result = 0;
  bool Flag = true;
  int Array[5] = {0};
#pragma acc kernels
  {
    Cell Made = {.Whole = triple(Green), .Bits = 5};
    int (*Whole)[5] = &Array;
    Head.Cells[1] = Made;
    (*Whole)[4] = sizeof Array + Unnamed.Level + Flag;
    Result = sizeof Head;
  }
  assert(Head.Cells[1].Whole == 15 && Head.Cells[1].Bits == 5);
  assert(Array[4] == 24 && Result == sizeof Head);

  double Grid[2][3] = {0};
  sized(2, 3, Grid);
  assert(Grid[1][2] == 48);
}

int triple(int X) { return 3 * X; }
