// Code written for nvc gives sections to objects and rows to flat arrays, and
// returns from inside a data construct.
// RUN: %offloadcxx -O2 %s -o %t 2>&1 | FileCheck %s && %t
// RUN: %offloadcxx --check %s -o %t && %t
// RUN: %offloadcxx -DREFUSED --lint -w -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <cassert>
#include <openacc.h>
#include <vector>

struct Grid {
  int Rows, Columns;
  double *Cells;
};

static double total(const Grid &Field) {
  double Sum = 0;
  // CHECK: warning: 'Field' is no array, so '{{.*}}' is read as 'Field'
#pragma acc data present(Field[ : 1],                                          \
                         Field.Cells[ : Field.Rows * Field.Columns])
  {
#pragma acc parallel loop reduction(+ : Sum)
    for (int I = 0; I < Field.Rows * Field.Columns; ++I)
      Sum += Field.Cells[I];
    return Sum;
  }
}

int main() {
  int Rows = 3, Columns = 5;
  std::vector<double> Store(15, 1);
  Grid Field = {Rows, Columns, Store.data()};
  double *Flat = Store.data();
  // CHECK: the last length is read as '(Rows - 1) * Columns'
#pragma acc parallel loop copy(Flat[ : Rows - 1][0 : Columns])
  for (int I = 0; I < (Rows - 1) * Columns; ++I)
    Flat[I] = 2;
  assert(Store[9] == 2 && Store[10] == 1);

#pragma acc enter data copyin(Field[0 : 1], Field.Cells[ : 1][ : Rows][ : 5])
  assert(acc_is_present(Flat, 15 * sizeof *Flat));
  // CHECK: warning: OpenACC allows no jump out of 'data'
  assert(total(Field) == 25);
#pragma acc exit data delete (Field.Cells[ : Rows][ : Columns], Field[ : 1])
  assert(!acc_is_present(Flat, 1) && !acc_is_present(&Field, 1));

#ifdef REFUSED
  // expected-error@+1 {{cannot take a section of 'Grid'}}
#pragma acc update device(Field[ : 2])
  // expected-error@+1 {{cannot take a section of 'double'}}
#pragma acc update device(Flat[1 : 2][ : Columns])
  // expected-error@+1 {{cannot take a section of 'std::vector<double>'}}
#pragma acc update device(Store[ : 1])
#endif
}
